// Recognising the MPI fault that breaks SST on several ranks.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <string>

#include "components/base/text.h"
#include "components/base/units.h"

namespace farside::sst {

// From the MPI that SST has loaded, so that the library links none. Null if it has no such
// function.
template <class... Arguments>
auto mpi_function(const char* name) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_DEFAULT, name));
}

// No other rank takes part.
inline void refuse_faulty_mpi() {
  // Handles are plain integers in MPICH and the libraries that share its ABI.
  constexpr int mpich_uint64 = 0x4c00083e, mpich_min = 0x58000002;
  const auto describe = mpi_function<char*, int*>("MPI_Get_library_version");
  const auto reduce = mpi_function<const void*, void*, int, int, int>("MPI_Reduce_local");
  if (describe == nullptr || reduce == nullptr) return;
  std::string version(1 << 16, '\0');
  int length = 0;
  describe(version.data(), &length);
  if (!version.starts_with("MPICH")) return;

  const std::uint64_t small = 1;
  std::uint64_t least = never;
  reduce(&small, &least, 1, mpich_uint64, mpich_min);
  if (least == small) return;
  throw InputError(
      "this MPI compares unsigned 64-bit values as signed in MPI_MIN, as Debian 12's MPICH 4.0.2 "
      "does, which breaks SST on several ranks; build SST with another, such as MPICH 4.3");
}

}  // namespace farside::sst
