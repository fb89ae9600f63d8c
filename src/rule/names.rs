//! Rules that are known by a name.

/// Keys are in lower case, with letters and digits only.
const TWO_STATES: &[(&str, &str)] = &[
    ("life", "B3/S23"),
    ("conway", "B3/S23"),
    ("conwayslife", "B3/S23"),
    ("gameoflife", "B3/S23"),
    ("highlife", "B36/S23"),
    ("daynight", "B3678/S34678"),
    ("dayandnight", "B3678/S34678"),
    ("seeds", "B2/S"),
    ("lifewithoutdeath", "B3/S012345678"),
    ("flakes", "B3/S012345678"),
    ("34life", "B34/S34"),
    ("2x2", "B36/S125"),
    ("amoeba", "B357/S1358"),
    ("anneal", "B4678/S35678"),
    ("antilife", "B0123478/S01234678"),
    ("assimilation", "B345/S4567"),
    ("coagulations", "B378/S235678"),
    ("coral", "B3/S45678"),
    ("diamoeba", "B35678/S5678"),
    ("dotlife", "B3/S023"),
    ("drylife", "B37/S23"),
    ("eightlife", "B3/S238"),
    ("flock", "B3/S12"),
    ("fredkin", "B1357/S02468"),
    ("gnarl", "B1/S1"),
    ("honeylife", "B38/S238"),
    ("justfriends", "B2-a/S12"),
    ("livefreeordie", "B2/S0"),
    ("longlife", "B345/S5"),
    ("lowdeath", "B368/S238"),
    ("maze", "B3/S12345"),
    ("mazectric", "B3/S1234"),
    ("morley", "B368/S245"),
    ("move", "B368/S245"),
    ("pedestrianlife", "B38/S23"),
    ("pseudolife", "B357/S238"),
    ("replicator", "B1357/S1357"),
    ("serviettes", "B234/S"),
    ("stains", "B3678/S235678"),
    ("tlife", "B3/S2-i34q"),
    ("vote", "B5678/S45678"),
    ("walledcities", "B45678/S2345"),
    // Known so that the refusal can name their family.
    ("briansbrain", "/2/3"),
    ("starwars", "345/2/4"),
    ("bugs", "R5,C0,M1,S34..58,B34..45,NM"),
];

/// The notation of the rule of this name, whatever its case, spaces and punctuation.
pub fn notation(name: &str) -> Option<&'static str> {
    let key: String = name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect();
    TWO_STATES.iter().find(|(known, _)| *known == key).map(|(_, notation)| *notation)
}
