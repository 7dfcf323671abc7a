// A file of layouts.

#include <fstream>
#include <map>
#include <sstream>
#include <vector>

std::map<std::string, std::vector<std::string>> table;

// The row and column that `index` selects by the bits that a line lists.
int2 locate(const std::string &name, int index) {
  int2 at = {};
  for (const std::string &bit : table.at(name)) {
    if (bit != "0" && !isdigit(bit[1]))
      continue;
    for (size_t i = 0; index % 2 && i + 1 < bit.size(); i += 3)
      (bit[i] == 'r' ? at.x : at.y) ^= 1 << (bit[i + 1] - '0');
    index /= 2;
  }
  return at;
}

void read_table(const char *path) {
  std::ifstream file(path);
  for (std::string line, name, word; std::getline(file, line);) {
    std::istringstream words(line);
    for (words >> name; words >> word;)
      table[name].push_back(word);
  }
}
