// Behaves as the first word of its input says.
#include <cassert>
#include <iostream>
#include <string>
#include <vector>

long long recurse(long long depth) {
    volatile long long frame = depth;
    return depth ? recurse(depth - 1) + (frame != 0) : 0;
}

int main() {
    std::string mood;
    long long number;
    std::cin >> mood >> number;
    assert(mood != "crash");
    if (mood == "double") std::cout << 2 * number << "\n";
    if (mood == "recurse") std::cout << recurse(number) << "\n";
    if (mood == "allocate") {
        std::vector<char> bytes(number << 20, 1);
        std::cout << int(bytes[std::cin.get()]) << "\n";
    }
    while (mood == "spin") std::cin.clear();
}
