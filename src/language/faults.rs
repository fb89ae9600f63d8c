//! The library's error messages in French. The library itself speaks English only.

/// Pairs of lines, English then French. `{}` is kept as it is, and `{*}` is a message in turn.
const CATALOGUE: &str = include_str!("faults.txt");

/// The deepest that messages are nested.
const DEPTH: usize = 5;

fn pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = || CATALOGUE.lines().filter(|line| !line.is_empty());
    lines().zip(lines().skip(1)).step_by(2)
}

/// What stands in a template's gaps, if the message has its shape; and whether each is a message.
fn gaps<'a>(template: &str, message: &'a str) -> Option<Vec<(&'a str, bool)>> {
    let mut pieces = template.split('{').peekable();
    let (mut rest, mut gaps) = (message.strip_prefix(pieces.next()?)?, Vec::new());
    while let Some((kind, words)) = pieces.next().and_then(|piece| piece.split_once('}')) {
        let gap;
        (gap, rest) = if pieces.peek().is_some() { rest.split_once(words)? } else { (rest.strip_suffix(words)?, "") };
        gaps.push((gap, kind == "*"));
    }
    rest.is_empty().then_some(gaps)
}

/// A message in French. What the catalogue lacks, such as the TOML parser's own words, stays in English.
pub fn in_french(message: &str) -> String {
    translate(message, DEPTH)
}

fn translate(message: &str, depth: usize) -> String {
    let found = pairs().find_map(|(english, french)| Some((gaps(english, message)?, french)));
    let Some((gaps, french)) = found.filter(|_| depth > 0) else { return message.into() };
    let fillings = gaps.into_iter().map(|(gap, nested)| if nested { translate(gap, depth - 1) } else { gap.into() });
    french.split("{}").zip(fillings.chain([String::new()])).map(|(words, gap)| words.to_owned() + &gap).collect()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn sources(folder: &Path) -> String {
        let read = |path: &Path| match path.extension() {
            None => sources(path),
            Some(extension) if extension == "rs" => std::fs::read_to_string(path).unwrap().replace("\\\"", "\""),
            Some(_) => String::new(),
        };
        folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path())).collect()
    }

    #[test]
    fn the_catalogue_follows_the_code() {
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        for (english, french) in pairs() {
            assert_eq!(english.matches('{').count(), french.matches("{}").count(), "{english}");
            let words = english.split(['{', '}']).step_by(2).map(|words| words.trim_matches(['"', ' ', ':']));
            assert!(english.contains("(os error") || words.into_iter().all(|words| code.contains(words)), "{english}");
        }
    }

    #[test]
    fn nested_messages_are_translated_and_quoted_text_is_not() {
        let error =
            crate::Pattern::read("x = 1, y = 1, rule = 345/2/4\no!".as_bytes(), "the file is empty").unwrap_err();
        assert_eq!(
            in_french(&error.to_string()),
            "the file is empty, ligne 1 : règle « 345/2/4 » : les règles Generations, à plus de deux états, ne sont pas prises en charge"
        );
        assert_eq!(in_french("something else"), "something else");
    }
}
