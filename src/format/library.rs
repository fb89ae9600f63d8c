pub struct Entry;
impl Entry { pub fn pattern(&self) -> crate::Pattern { Default::default() } }
pub fn find(_: &str) -> Option<Entry> { None }
