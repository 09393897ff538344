// foulplay-target-adapter, by which the profile reference-binary speaks the target's binary wire.
#include <iostream>

#include "target/client/adapter.hpp"

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::cerr
        << "foulplay-target-adapter takes no arguments. `foulplay review --profile reference-binary` starts it.\n";
    return 2;
  }
  std::ios::sync_with_stdio(false);
  for (std::string line; std::getline(std::cin, line);)
    std::cout << target::client::answer_request(line) << '\n' << std::flush;
  return 0;
}
