//! The two languages of the window and of `vivant check`, and how they write numbers.

mod faults;

use num_bigint::BigUint;

use crate::number::{RAISED_DIGITS, log10};

/// A language of the interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    /// English
    #[value(name = "en")]
    English,
    /// French
    #[value(name = "fr")]
    French,
}

/// Formats one of two texts, English then French. Both may name variables, as in `format!`.
macro_rules! say {
    ($language:expr, $english:literal, $french:literal) => {
        match $language {
            $crate::language::Language::English => format!($english),
            $crate::language::Language::French => format!($french),
        }
    };
}
pub(crate) use say;

impl Language {
    /// The language of the user's locale, or else English.
    pub fn of_locale() -> Self {
        if sys_locale::get_locale().is_some_and(|locale| locale.starts_with("fr")) {
            Self::French
        } else {
            Self::English
        }
    }

    /// One of two things.
    pub fn pick<T>(self, english: T, french: T) -> T {
        if self == Self::French { french } else { english }
    }

    /// An error or warning of the library, as text that is safe to show.
    pub fn fault(self, fault: impl ToString) -> String {
        let english = crate::error::printable(&fault.to_string());
        if self == Self::French { faults::in_french(&english) } else { english }
    }

    /// A number to read at a glance: grouped digits up to fifteen, then a power of ten.
    pub fn number(self, number: &BigUint) -> String {
        self.number_within(number, 15)
    }

    /// The same, with at most nine digits.
    pub fn short_number(self, number: &BigUint) -> String {
        self.number_within(number, 9)
    }

    fn number_within(self, number: &BigUint, digits: u32) -> String {
        let magnitude = log10(number);
        if *number < 10u64.pow(digits).into() {
            let digits = number.to_string();
            let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
            return groups.join(self.pick(",", "\u{a0}"));
        }
        let exponent = (magnitude + 1e-9).floor();
        let mantissa = (10f64.powf(magnitude - exponent) * 1000.0 + 1e-5).floor() / 1000.0;
        format!("{}×10{}", self.decimal(mantissa.max(1.0)), raised(exponent as u64))
    }

    /// A small number, with up to three decimals.
    pub fn decimal(self, number: f64) -> String {
        format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').replace('.', self.pick(".", ","))
    }
}

/// An exponent, in raised digits.
pub fn raised(exponent: u64) -> String {
    exponent.to_string().bytes().filter_map(|digit| RAISED_DIGITS.chars().nth(usize::from(digit - b'0'))).collect()
}

#[test]
fn numbers_stay_readable() {
    assert_eq!(Language::English.number(&1_234_567u32.into()), "1,234,567");
    assert_eq!(Language::English.number(&0u32.into()), "0");
    assert_eq!(Language::English.number(&BigUint::from(10u32).pow(30)), "1×10³⁰");
    assert_eq!(Language::French.number(&(BigUint::from(1u32) << 100)), "1,267×10³⁰");
}
