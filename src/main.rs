//! The `vivant` program.

fn main() -> std::process::ExitCode {
    vivant::__main()
}
