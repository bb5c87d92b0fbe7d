// Prints the bytes of each sample or, given a file of `SAMPLE HEX` lines, what reading each gives.
#include <fstream>
#include <iostream>

#include "params.h"

template <std::size_t Index>
using Nth = std::variant_alternative_t<Index, param::AnyParam>;

// Initialises a field of any enum type.
struct Number {
    std::uint32_t value;

    template <class Enum>
    operator Enum() const { return static_cast<Enum>(value); }
};

int main(int argc, char** argv) {
    std::vector<param::AnyParam> samples;
#include "samples.inc"
    if (argc == 1) {
        for (const auto& sample : samples) {
            for (unsigned byte : std::visit([](const auto& value) { return value.serialize(); }, sample)) {
                std::printf("%02x", byte);
            }
            std::puts("");
        }
        return 0;
    }
    std::ifstream questions(argv[1]);
    std::size_t position;
    for (std::string hex; questions >> position >> hex;) {
        std::vector<std::uint8_t> bytes;
        for (std::size_t i = 0; i < hex.size(); i += 2) bytes.push_back(std::stoi(hex.substr(i, 2), nullptr, 16));
        try {
            std::puts(param::deserialize_any(bytes) == samples[position] ? "same" : "differs");
        } catch (const std::invalid_argument&) {
            std::puts("refused");
        }
    }
}
