// The unmapped ranges of the address space. As in Linux, each node of their tree knows the longest
// gap below it, so finding room takes logarithmic time.
#pragma once

#include <memory>
#include <optional>

#include "components/base/units.h"

namespace farside {

class Gaps {
 public:
  // All of this range starts free.
  Gaps(Address begin, Address end);
  ~Gaps();

  // Either range may be partly free already.
  void occupy(Address begin, Address end);
  void release(Address begin, Address end);
  // The highest free range of this size and alignment that ends at or below `top`.
  std::optional<Address> find(Bytes size, Bytes alignment, Address top) const;

 private:
  class Tree;
  std::unique_ptr<Tree> tree_;
};

}  // namespace farside
