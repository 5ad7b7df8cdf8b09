// What a result folder holds, for run.json to list, so that a reader can tell a damaged copy.
// Both functions throw std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace farside {

// The bytes in each file of the run, by its path within the folder.
using Manifest = std::map<std::string, std::uintmax_t>;

// Leaves out run.json itself, and whatever a user's script has put beside it.
Manifest manifest_of(const std::filesystem::path& folder);

// SST ignores a failure to write its statistics. Removes each of its tables that does not end with
// a whole row, and returns whether there was one.
bool remove_cut_sst_tables(const std::filesystem::path& folder);

}  // namespace farside
