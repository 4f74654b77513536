//! Describes a format in English, as the "Input" section of a contest problem would.

use crate::caps::CapMeasure;
use crate::{Field, Format, GraphProperties, Kind, Tests};

impl Format {
    /// A plain sentence for how cases are joined, for each line of a case, and for each capped sum.
    pub fn describe(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(match &self.tests {
            Tests::Single => None,
            Tests::Count { max } => Some(format!(
                "The first line holds the number of cases, from 1 to {max}. Each case is as follows."
            )),
            Tests::Eof { max } => Some(format!(
                "From 1 to {max} cases run to the end of the file. Each is as follows."
            )),
            Tests::Until { line, max } => Some(format!(
                "From 1 to {max} cases are followed by the line \"{line}\". Each is as follows."
            )),
        });
        for line in self.fields.split_inclusive(|field| field.ends_line) {
            let start = if line[0].has_own_lines() { "Then come" } else { "A line holds" };
            sentences.push(format!("{start} {}.", phrases(line)));
        }
        sentences.extend(self.sum_caps.iter().map(|cap| {
            let (field, limit) = (&self.fields[cap.field], cap.limit);
            let name = &field.name;
            let what = match cap.measure {
                CapMeasure::Values => format!("The numbers and letters in {name} come"),
                _ if field.bounds().is_some() => format!("The values of {name} add up"),
                CapMeasure::Declared | CapMeasure::Vertices => {
                    format!("The sizes of {name} add up")
                }
            };
            format!("{what} to at most {limit} over all the cases.")
        }));
        sentences
    }
}

fn phrases(fields: &[Field]) -> String {
    fields.iter().map(phrase).collect::<Vec<_>>().join("; ")
}

fn when(is_on: bool, words: &str) -> &str {
    if is_on { words } else { "" }
}

fn phrase(field: &Field) -> String {
    let name = &field.name;
    let range = field.bounds().map_or(String::new(), |[lo, hi, step]| {
        let steps = format!(" in steps of {step}");
        format!("from {lo} to {hi}{}", when(step.constant() != Some(1), &steps))
    });
    match &field.kind {
        Kind::Int { .. } => format!("an integer {name} {range}"),
        Kind::Ints { len, distinct, sorted, has, .. } => format!(
            "{len} {}integers {name}, each {range}{}{}",
            when(*distinct, "distinct "),
            when(*sorted, ", in ascending order"),
            has.as_ref().map_or(String::new(), |has| format!(", among them {has}")),
        ),
        Kind::Str { shortest, longest, alphabet, .. }
            if shortest.constant() == Some(1) && longest.constant() == Some(1) =>
        {
            format!("a letter {name} from \"{}\"", String::from_iter(alphabet))
        }
        Kind::Str { shortest, longest, alphabet, has } => format!(
            "a word {name} of {}{longest} of the letters \"{}\"{}",
            when(shortest != longest, &format!("{shortest} to ")),
            String::from_iter(alphabet),
            when(!has.is_empty(), &format!(", which holds \"{has}\"")),
        ),
        Kind::Rows { count, fields } => format!("{count} lines, each with {}", phrases(fields)),
        Kind::TaggedRows { count, variants } => {
            let variant = |(tag, fields): &(_, Vec<Field>)| {
                format!("\"{tag}\"{}{}", when(!fields.is_empty(), " and then "), phrases(fields))
            };
            let variants: Vec<String> = variants.iter().map(variant).collect();
            format!("{count} lines, each with {}", variants.join("; or "))
        }
        Kind::Graph { vertices, edges, properties, weight } => format!(
            "the {}edges of {} on vertices 1 to {vertices}, each a line u v{}{}",
            when(!properties.is_tree(), &format!("{edges} ")),
            graph_phrase(*properties),
            when(properties.ordered, " with u < v"),
            weight
                .as_ref()
                .map_or(String::new(), |weight| format!(", and then {}", phrase(weight))),
        ),
        Kind::Parents { vertices, ordered } => format!(
            "the parents of vertices 2 to {vertices} in a tree with root 1{}",
            when(*ordered, ", each less than its child")
        ),
        Kind::Grid { height, row, distinct, .. } => format!(
            "{height} lines, each with {}{}",
            phrase(row),
            when(*distinct, ", no two cells being equal")
        ),
    }
}

fn graph_phrase(properties: GraphProperties) -> String {
    if properties.is_tree() {
        return "a tree".to_owned();
    }
    format!(
        "{} {}{}{}graph{}",
        if properties.connected || properties.directed { "a" } else { "an" },
        when(properties.connected, "connected "),
        if properties.directed { "directed " } else { "undirected " },
        when(properties.acyclic, "acyclic "),
        when(properties.simple, ", with no loop and no repeated edge,"),
    )
}
