fn main(){ let a:Vec<String>=std::env::args().collect(); let f=|k:&str|a.iter().position(|x|x==k).map(|i|a[i+1].clone());
let t=std::time::Instant::now();
let r=(||->vivant::Result<()>{let p=vivant::Pattern::load(&a[2])?; let t1=t.elapsed();let mut l=vivant::Limits::default(); l.threads=f("--threads").map_or(0,|t|t.parse().unwrap());
if let Some(m)=f("--memory"){l.memory=m[..m.len()-1].parse::<u64>().unwrap()<<if m.ends_with('G'){30}else{20}}
let mut u=vivant::Universe::with_limits(p,l); u.advance(f("--gens").unwrap().parse::<vivant::BigUint>().unwrap())?; let t2=t.elapsed();
if let Some(o)=f("-o"){u.pattern().save(o)?} println!("{{\"population\":\"{}\"}}",u.pattern().population()); eprintln!("{t1:?} {t2:?} {:?}",t.elapsed());std::mem::forget(u);Ok(())})();
if let Err(e)=r{eprintln!("{e}");std::process::exit(1)}}
