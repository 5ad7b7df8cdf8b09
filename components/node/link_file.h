// Writes links.csv. Links belong to no node, so they have a file of their own, with the columns of
// stats.csv. Whatever holds the builtin network calls this once the run is over, before the result
// folder is closed. If the host cannot write it all, links.csv.partial stays and fails the run.
#pragma once

#include <filesystem>
#include <fstream>

#include "network/builtin_network.h"

namespace farside {

inline void write_links(const std::filesystem::path& folder, const BuiltinNetwork& network) {
  if (folder.empty()) return;  // A script gave its farside.Network no `out`.
  const std::filesystem::path path = folder / "links.csv.partial";
  std::ofstream file(path, std::ios::binary);
  file << "node,unit,index,region,statistic,value\n";
  for (std::uint32_t router = 0; router < network.topology().routers(); ++router) {
    for (std::uint32_t port = 0; port < network.topology().ports(); ++port) {
      const auto [packets, bytes] = network.sent_from({router, port});
      if (packets == 0) continue;
      file << router << ",link," << port << ",all,bytes," << bytes << '\n';
      file << router << ",link," << port << ",all,packets," << packets << '\n';
    }
  }
  file.close();
  std::error_code seen_on_closing_the_folder;
  if (file) std::filesystem::rename(path, folder / "links.csv", seen_on_closing_the_folder);
}

}  // namespace farside
