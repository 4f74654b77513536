//! Published results. Each row of `data/octal.tsv` names its source.

use boyi_heaps::{Options, PeriodProof, period, values};

use crate::rule;

struct Row {
    code: &'static str,
    preperiod: u64,
    period: u64,
    first_values: Vec<u32>,
}

impl Row {
    fn is_long(&self) -> bool {
        self.preperiod > 1_000_000
    }

    fn prove(&self, options: &Options<'_>) {
        let proved = period(&rule(self.code), options).unwrap();
        let found = (proved.preperiod(), proved.period(), proved.proof());
        assert_eq!(found, (self.preperiod, self.period, PeriodProof::GuySmith), "{}", self.code);
        // What Guy and Smith ask for, where a move takes at most t: 2 * (preperiod + period) + t.
        let most_taken = self.code.trim_end_matches('0').len() as u64 - 2;
        assert!(proved.computed() >= 2 * (self.preperiod + self.period) + most_taken);
    }
}

fn rows() -> Vec<Row> {
    let row = |line: &'static str| {
        let fields: Vec<_> = line.split('\t').collect();
        Row {
            code: fields[0],
            preperiod: fields[1].parse().unwrap(),
            period: fields[2].parse().unwrap(),
            first_values: fields[3].split(',').map(|value| value.parse().unwrap()).collect(),
        }
    };
    include_str!("../data/octal.tsv").lines().skip(1).map(row).collect()
}

#[test]
fn first_values() {
    for row in rows() {
        let found: Vec<_> = values(&rule(row.code), 39, &Options::new()).unwrap().iter().collect();
        assert_eq!(found, row.first_values, "{}", row.code);
    }
}

#[test]
fn quick_periods() {
    rows().iter().filter(|row| !row.is_long()).for_each(|row| row.prove(&Options::new()));
}

#[test]
fn quick_periods_on_the_portable_path() {
    let options = Options::new().portable();
    rows().iter().filter(|row| !row.is_long()).for_each(|row| row.prove(&options));
}

#[test]
#[ignore = "computes over a billion heaps; run it in release"]
fn long_periods() {
    let long: Vec<_> = rows().into_iter().filter(Row::is_long).collect();
    assert_eq!(long.len(), 5);
    long.iter().for_each(|row| row.prove(&Options::new()));
}

#[test]
fn a_small_subtraction_set_with_a_long_period() {
    let proved = period(&rule("sub:1,8,31,38,39"), &Options::new()).unwrap();
    assert_eq!((proved.preperiod(), proved.period()), (57, 11757));
    assert_eq!(proved.proof(), PeriodProof::RepeatedWindow);
}

fn zeros(text: &str, upto: u64) -> Vec<usize> {
    let values = values(&rule(text), upto, &Options::new()).unwrap();
    values.iter().enumerate().filter(|&(_, value)| value == 0).map(|(heap, _)| heap).collect()
}

#[test]
#[ignore = "slow without optimisation; run it in release"]
fn zeros_of_grundys_game() {
    let zeros = zeros("grundy", 1 << 20);
    assert_eq!((zeros.len(), zeros.last()), (42, Some(&1222)));
}

#[test]
#[ignore = "slow without optimisation; run it in release"]
fn zeros_of_officers() {
    assert_eq!(zeros("0.6", (1 << 21) - 1).last(), Some(&408));
}
