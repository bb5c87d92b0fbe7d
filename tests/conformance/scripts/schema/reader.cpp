// Reads each line of a file as a `ROOT`, and prints it again, or `null` if it is refused.
#include "types.hpp"

#include <fstream>
#include <iostream>

int main(int, char** arguments) {
  std::ifstream file(arguments[1]);
  for (std::string line; std::getline(file, line);) {
    try {
      const ROOT document = nlohmann::json::parse(line).get<ROOT>();
      std::cout << nlohmann::json(ROOT(document)) << '\n';
    } catch (const lockstep_wire::Error&) {
      std::cout << "null\n";
    }
  }
}
