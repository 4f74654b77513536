//! The definitions that spellings rely on, by name. Each comes after those it uses.

/// Lines for the body of `guess`, where they cannot clash with the names of the rules file.
pub(crate) static PYTHON: &[(&str, &str)] = &[
    ("reduce", "from functools import reduce"),
    ("groupby", "from itertools import groupby"),
    ("takewhile", "from itertools import takewhile"),
    ("gcd", "from math import gcd"),
    ("isqrt", "from math import isqrt"),
    ("xor", "from operator import xor"),
    ("times_phi", "def times_phi(x):\n    return (x + isqrt(5 * x * x)) // 2"),
    ("triangular_root", "def triangular_root(x):\n    return (isqrt(8 * x + 1) - 1) // 2"),
    ("one_bits", "def one_bits(x):\n    return bin(x).count(\"1\")"),
    ("bit_length", "def bit_length(x):\n    return x.bit_length()"),
    ("factors_of_two", "def factors_of_two(x):\n    return (x & -x).bit_length() - 1 if x else 0"),
    ("odd_part", "def odd_part(x):\n    return x // (x & -x) if x else 0"),
    (
        "prime_factors",
        "def prime_factors(x):
    count, d = 0, 2
    while d * d <= x:
        if x % d == 0:
            count, x = count + 1, x // d
        else:
            d += 1
    return count + (x > 1)",
    ),
    ("digit_sum", "def digit_sum(x):\n    return sum(map(int, str(x)))"),
    ("pairs", "def pairs(x):\n    return x * (x - 1) // 2"),
    ("is_power_of_two", "def is_power_of_two(x):\n    return x > 0 and x & (x - 1) == 0"),
    ("is_square", "def is_square(x):\n    return isqrt(x) ** 2 == x"),
    (
        "is_fibonacci",
        "def is_fibonacci(x):
    a, b = 0, 1
    while a < x:
        a, b = b, a + b
    return a == x",
    ),
    (
        "multiplicities",
        "def multiplicities(items):
    return [len(list(run)) for _, run in groupby(sorted(items))]",
    ),
    (
        "run_lengths",
        "def run_lengths(items):\n    return [len(list(run)) for _, run in groupby(items)]",
    ),
    ("gaps", "def gaps(items):\n    return [abs(b - a) for a, b in zip([0, *items], items)]"),
    ("leading", "def leading(truths):\n    return len(list(takewhile(bool, truths)))"),
    ("place_of_min", "def place_of_min(items):\n    return items.index(min(items))"),
    ("place_of_max", "def place_of_max(items):\n    return items.index(max(items))"),
    ("middle", "def middle(items):\n    return items[len(items) // 2]"),
    (
        "mirror_mismatches",
        "def mirror_mismatches(items):
    return sum(a != b for a, b in zip(items, items[::-1])) // 2",
    ),
];

/// Definitions for a C++11 program in which `Int` holds every value of the formula.
pub(crate) static CPP: &[(&str, &str)] = &[
    ("List", "using List = std::vector<Int>;"),
    ("floor_mod", "Int floor_mod(Int a, Int b) { return (a % b + b) % b; }"),
    ("floor_div", "Int floor_div(Int a, Int b) { return (a - floor_mod(a, b)) / b; }"),
    ("power", "Int power(Int a, Int b) { return b > 0 ? a * power(a, b - 1) : 1; }"),
    ("apart", "Int apart(Int a, Int b) { return a < b ? b - a : a - b; }"),
    ("gcd", "Int gcd(Int a, Int b) { return b == 0 ? a : gcd(b, a % b); }"),
    (
        "isqrt",
        "Int isqrt(Int x) {
    Int root = x;
    for (Int next = (x + 1) / 2; next < root; next = (root + x / root) / 2) root = next;
    return root;
}",
    ),
    ("times_phi", "Int times_phi(Int x) { return (x + isqrt(5 * x * x)) / 2; }"),
    ("triangular_root", "Int triangular_root(Int x) { return (isqrt(8 * x + 1) - 1) / 2; }"),
    ("one_bits", "Int one_bits(Int x) { return x == 0 ? 0 : x % 2 + one_bits(x / 2); }"),
    ("bit_length", "Int bit_length(Int x) { return x == 0 ? 0 : 1 + bit_length(x / 2); }"),
    (
        "factors_of_two",
        "Int factors_of_two(Int x) { return x == 0 || x % 2 ? 0 : 1 + factors_of_two(x / 2); }",
    ),
    ("odd_part", "Int odd_part(Int x) { return x == 0 ? 0 : x / (x & -x); }"),
    (
        "prime_factors",
        "Int prime_factors(Int x) {
    Int count = 0;
    for (Int d = 2; d * d <= x; d++)
        for (; x % d == 0; x /= d) count++;
    return count + (x > 1);
}",
    ),
    ("digit_sum", "Int digit_sum(Int x) { return x == 0 ? 0 : x % 10 + digit_sum(x / 10); }"),
    ("pairs", "Int pairs(Int x) { return x * (x - 1) / 2; }"),
    ("is_power_of_two", "bool is_power_of_two(Int x) { return x > 0 && (x & (x - 1)) == 0; }"),
    ("is_square", "bool is_square(Int x) { return isqrt(x) * isqrt(x) == x; }"),
    (
        "is_fibonacci",
        "bool is_fibonacci(Int x) {
    Int a = 0;
    for (Int b = 1; a < x; a = b - a) b += a;
    return a == x;
}",
    ),
    (
        "among",
        "bool among(Int x, const List& items) { return std::count(items.begin(), items.end(), x) > 0; }",
    ),
    (
        "each",
        "template <class Items, class Body>
List each(const Items& items, Body body) {
    List results;
    for (const auto& item : items) results.push_back(body(item));
    return results;
}",
    ),
    (
        "each_at",
        "template <class Items, class Body>
List each_at(const Items& items, Body body) {
    List results;
    for (const auto& item : items) results.push_back(body(results.size(), item));
    return results;
}",
    ),
    ("reversed", "List reversed(const List& items) { return List(items.rbegin(), items.rend()); }"),
    (
        "sorted",
        "List sorted(List items) {
    std::sort(items.begin(), items.end());
    return items;
}",
    ),
    (
        "distinct",
        "List distinct(List items) {
    items = sorted(items);
    return List(items.begin(), std::unique(items.begin(), items.end()));
}",
    ),
    (
        "every_other",
        "List every_other(const List& items, std::size_t first) {
    List kept;
    for (std::size_t i = first; i < items.size(); i += 2) kept.push_back(items[i]);
    return kept;
}",
    ),
    (
        "without_last",
        "List without_last(List items) {
    if (!items.empty()) items.pop_back();
    return items;
}",
    ),
    (
        "without_first",
        "List without_first(const List& items) { return reversed(without_last(reversed(items))); }",
    ),
    (
        "run_lengths",
        "List run_lengths(const List& items) {
    List lengths;
    for (std::size_t i = 0; i < items.size(); i++) {
        if (i == 0 || items[i] != items[i - 1]) lengths.push_back(0);
        lengths.back()++;
    }
    return lengths;
}",
    ),
    (
        "gaps",
        "List gaps(List items) {
    for (std::size_t i = items.size(); i-- > 0;) items[i] = apart(items[i], i ? items[i - 1] : 0);
    return items;
}",
    ),
    (
        "sum",
        "Int sum(const List& items) {
    Int result = 0;
    for (Int x : items) result += x;
    return result;
}",
    ),
    (
        "xor_all",
        "Int xor_all(const List& items) {
    Int result = 0;
    for (Int x : items) result ^= x;
    return result;
}",
    ),
    (
        "gcd_all",
        "Int gcd_all(const List& items) {
    Int result = 0;
    for (Int x : items) result = gcd(result, x);
    return result;
}",
    ),
    ("any", "bool any(const List& truths) { return among(1, truths); }"),
    ("all", "bool all(const List& truths) { return !among(0, truths); }"),
    (
        "leading",
        "Int leading(const List& truths) {
    return std::find(truths.begin(), truths.end(), 0) - truths.begin();
}",
    ),
    (
        "least",
        "Int least(const List& items) { return *std::min_element(items.begin(), items.end()); }",
    ),
    (
        "greatest",
        "Int greatest(const List& items) { return *std::max_element(items.begin(), items.end()); }",
    ),
    (
        "place_of_min",
        "Int place_of_min(const List& items) {
    return std::min_element(items.begin(), items.end()) - items.begin();
}",
    ),
    (
        "place_of_max",
        "Int place_of_max(const List& items) {
    return std::max_element(items.begin(), items.end()) - items.begin();
}",
    ),
    ("middle", "Int middle(const List& items) { return items[items.size() / 2]; }"),
    (
        "mirror_mismatches",
        "Int mirror_mismatches(const List& items) {
    Int count = 0;
    for (std::size_t i = 0; i < items.size() / 2; i++) count += items[i] != items.rbegin()[i];
    return count;
}",
    ),
    ("tokens", "std::vector<std::string> tokens;\nstd::size_t tokens_read = 0;"),
    (
        "read_word",
        "std::string read_word() { return tokens_read < tokens.size() ? tokens[tokens_read++] : \"\"; }",
    ),
    (
        "read_int",
        "Int read_int() {
    std::string word = read_word();
    Int x = 0;
    for (char c : word)
        if (c >= '0') x = 10 * x + (c - '0');
    return word[0] == '-' ? -x : x;
}",
    ),
    (
        "digits",
        "std::string digits(Int x) {
    if (x < 0) return \"-\" + digits(-x);
    return (x > 9 ? digits(x / 10) : \"\") + char('0' + x % 10);
}",
    ),
];
