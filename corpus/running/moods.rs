// Behaves as the first word of its input says.
use std::hint::black_box;

fn recurse(depth: u64) -> u64 {
    if depth == 0 { 0 } else { black_box(recurse(depth - 1)) + 1 }
}

fn main() {
    let line = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mood, number) = line.trim().split_once(' ').unwrap();
    let number: u64 = number.parse().unwrap();
    match mood {
        "double" => println!("{}", 2 * number),
        "recurse" => println!("{}", recurse(number)),
        "allocate" => println!("{}", black_box(vec![1u8; (number as usize) << 20])[0]),
        "spin" => loop {},
        _ => panic!("crash"),
    }
}
