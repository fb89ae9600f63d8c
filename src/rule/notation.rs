//! The spellings of a rule: B/S with Hensel letters and neighbourhood suffixes, MAP, and names.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{CENTRE, Table, hensel, names};

const MOORE: usize = 0o777;
/// Without the north-east and south-west corners.
const HEXAGONAL: usize = 0o673;
const VON_NEUMANN: usize = 0o272;

const UNKNOWN: &str = "not a rule that vivant knows; write it like B3/S23 (rule tables are not supported)";
const GENERATIONS: &str = "Generations rules, with more than two states, are not supported";

/// Reads a rule without its grid, and returns its table and canonical spelling.
pub fn parse(text: &str) -> Result<(Table, String), String> {
    if let Some(data) = text.strip_prefix("MAP").or_else(|| text.strip_prefix("map")) {
        return parse_map(data.trim_end_matches('='));
    }
    let lower = text.to_ascii_lowercase();
    // The states that record history are dropped when a file is read.
    let text = lower.strip_suffix("history").unwrap_or(&lower);
    let text = names::notation(text).unwrap_or(text);
    let text: String = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase()).collect();
    let digit_after =
        |prefix| text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if (digit_after("r") && text.contains(',')) || (digit_after("") && text.matches(',').count() == 4) {
        return Err("Larger than Life rules are not supported".into());
    }
    if digit_after("g") {
        return Err(GENERATIONS.into());
    }
    let (body, neighbourhood, suffix) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(body), _) => (body, HEXAGONAL, "H"),
        (_, Some(body)) => (body, VON_NEUMANN, "V"),
        _ => (text.as_str(), MOORE, ""),
    };
    let (birth, survival) = split(body)?;
    let lists = [List::parse(birth, neighbourhood)?, List::parse(survival, neighbourhood)?];
    let table =
        Table::from_fn(|cells| lists[usize::from(cells & CENTRE != 0)].contains(cells & neighbourhood & !CENTRE));
    Ok((table, format!("B{}/S{}{suffix}", lists[0].spelling(), lists[1].spelling())))
}

/// Separates the birth list from the survival list. Without B and S, survival comes first.
fn split(body: &str) -> Result<(&str, &str), &'static str> {
    let mut parts: Vec<&str> = body.split(['/', '_']).collect();
    if let [_, _, states] = parts[..] {
        match states.trim_start_matches(['c', 'g']).parse::<u32>() {
            Ok(2) => parts.truncate(2),
            Ok(_) => return Err(GENERATIONS),
            Err(_) => return Err(UNKNOWN),
        }
    }
    let (first, second) = match parts[..] {
        [first, second] => (first, second),
        [both] if both.starts_with(['b', 's']) => {
            both.split_at(both[1..].find(['b', 's']).map_or(both.len(), |at| at + 1))
        }
        _ => return Err(UNKNOWN),
    };
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// For each neighbour count that a birth or survival list names, the Hensel letters that it accepts.
#[derive(Default)]
struct List([Option<String>; 9]);

impl List {
    fn parse(mut text: &str, neighbourhood: usize) -> Result<Self, String> {
        let most = neighbourhood.count_ones() - 1;
        let mut list = Self::default();
        while let Some(first) = text.chars().next() {
            let count = first.to_digit(10).ok_or(UNKNOWN)?;
            if count > most {
                return Err(format!("a cell has at most {most} neighbours here, not {count}"));
            }
            let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
            let (except, letters) = text[1..end].strip_prefix('-').map_or((false, &text[1..end]), |rest| (true, rest));
            if !letters.is_empty() && neighbourhood != MOORE {
                return Err("Hensel letters are not supported in hexagonal or von Neumann rules".into());
            }
            let all = || hensel::letters(count as usize);
            if let Some(wrong) = letters.chars().find(|&letter| !all().any(|known| known == letter)) {
                return Err(format!(
                    "there is no neighbourhood {count}{wrong}; write the rule like B3/S23 or B2-a/S12"
                ));
            }
            let accepted = list.0[count as usize].get_or_insert_default();
            let named = |letter| letters.is_empty() || letters.contains(letter) != except;
            *accepted = all().filter(|&letter| named(letter) || accepted.contains(letter)).collect();
            text = &text[end..];
        }
        Ok(list)
    }

    fn contains(&self, neighbours: usize) -> bool {
        let accepted = self.0[neighbours.count_ones() as usize].as_ref();
        accepted.is_some_and(|letters| hensel::letter(neighbours).is_none_or(|letter| letters.contains(letter)))
    }

    fn spelling(&self) -> String {
        let spell = |(count, accepted): (usize, &Option<String>)| {
            let accepted = accepted.as_ref()?;
            let others: String = hensel::letters(count).filter(|&letter| !accepted.contains(letter)).collect();
            match (accepted.len(), others.len()) {
                (_, 0) => Some(count.to_string()),
                (0, _) => None,
                (with, without) if without + 1 < with => Some(format!("{count}-{others}")),
                _ => Some(format!("{count}{accepted}")),
            }
        };
        self.0.iter().enumerate().filter_map(spell).collect()
    }
}

fn parse_map(data: &str) -> Result<(Table, String), String> {
    let neighbourhood = match data.len() {
        86 => MOORE,
        22 => HEXAGONAL,
        6 => VON_NEUMANN,
        _ if data.rsplit_once('/').is_some_and(|(map, states)| {
            [86, 22, 6].contains(&map.trim_end_matches('=').len()) && states.parse::<u32>().is_ok()
        }) =>
        {
            return Err(GENERATIONS.into());
        }
        length => return Err(format!("a MAP rule has 86, 22 or 6 characters after MAP, not {length}")),
    };
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient)
        .decode(data)
        .map_err(|_| "the text after MAP is not base64")?;
    let table = Table::from_fn(|cells| {
        let used = (0..9).rev().filter(|bit| neighbourhood >> bit & 1 == 1);
        let entry = used.fold(0, |entry, bit| entry * 2 + (cells >> bit & 1));
        bytes.get(entry / 8).is_some_and(|byte| byte << (entry % 8) & 0x80 != 0)
    });
    Ok((table, format!("MAP{data}")))
}
