//! The spellings of a rule: B/S with Hensel letters and neighbourhood suffixes, MAP, and names.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{CENTRE, Table, hensel, names};
use crate::error::Fault;

const MOORE: usize = 0o777;
/// Without the north-east and south-west corners.
const HEXAGONAL: usize = 0o673;
const VON_NEUMANN: usize = 0o272;

/// Reads a rule without its grid, and returns its table and canonical spelling.
pub fn parse(text: &str) -> Result<(Table, String), Fault> {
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
        return Err(Fault::LargerThanLife);
    }
    if digit_after("g") {
        return Err(Fault::GenerationsRule);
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
fn split(body: &str) -> Result<(&str, &str), Fault> {
    let mut parts: Vec<&str> = body.split(['/', '_']).collect();
    if let [_, _, states] = parts[..] {
        match states.trim_start_matches(['c', 'g']).parse::<u32>() {
            Ok(2) => parts.truncate(2),
            Ok(_) => return Err(Fault::GenerationsRule),
            Err(_) => return Err(Fault::UnknownRule),
        }
    }
    let (first, second) = match parts[..] {
        [first, second] => (first, second),
        [both] if both.starts_with(['b', 's']) => {
            both.split_at(both[1..].find(['b', 's']).map_or(both.len(), |at| at + 1))
        }
        _ => return Err(Fault::UnknownRule),
    };
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// For each neighbour count that a birth or survival list names, the Hensel letters that it accepts.
#[derive(Default)]
struct List([Option<String>; 9]);

impl List {
    fn parse(mut text: &str, neighbourhood: usize) -> Result<Self, Fault> {
        let most = neighbourhood.count_ones() - 1;
        let mut list = Self::default();
        while let Some(first) = text.chars().next() {
            let count = first.to_digit(10).ok_or(Fault::UnknownRule)?;
            if count > most {
                return Err(Fault::TooManyNeighbours { most, count });
            }
            let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
            let (except, letters) = text[1..end].strip_prefix('-').map_or((false, &text[1..end]), |rest| (true, rest));
            if !letters.is_empty() && neighbourhood != MOORE {
                return Err(Fault::MisplacedLetters);
            }
            let all = || hensel::letters(count as usize);
            if let Some(wrong) = letters.chars().find(|&letter| !all().any(|known| known == letter)) {
                return Err(Fault::NoSuchNeighbourhood { name: format!("{count}{wrong}") });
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

fn parse_map(data: &str) -> Result<(Table, String), Fault> {
    let neighbourhood = match data.len() {
        86 => MOORE,
        22 => HEXAGONAL,
        6 => VON_NEUMANN,
        _ if data.rsplit_once('/').is_some_and(|(map, states)| {
            [86, 22, 6].contains(&map.trim_end_matches('=').len()) && states.parse::<u32>().is_ok()
        }) =>
        {
            return Err(Fault::GenerationsRule);
        }
        length => return Err(Fault::MapLength { length }),
    };
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let bytes =
        GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(data).map_err(|_| Fault::MapNotBase64)?;
    let table = Table::from_fn(|cells| {
        let used = (0..9).rev().filter(|bit| neighbourhood >> bit & 1 == 1);
        let entry = used.fold(0, |entry, bit| entry * 2 + (cells >> bit & 1));
        bytes.get(entry / 8).is_some_and(|byte| byte << (entry % 8) & 0x80 != 0)
    });
    Ok((table, format!("MAP{data}")))
}
