#include "components/os/gaps.h"

#include <algorithm>
#include <ext/pb_ds/assoc_container.hpp>

namespace farside {
namespace {

using Gap = std::pair<Address, Address>;  // Its beginning and its end.

// Keeps the longest gap of each subtree.
template <class ConstNode, class Node, class Compare, class Allocator>
struct Longest {
  using metadata_type = Bytes;

  void operator()(Node node, ConstNode none) const {
    Bytes longest = (*node)->second - (*node)->first;
    for (const ConstNode child : {node.get_l_child(), node.get_r_child()}) {
      if (child != none) longest = std::max(longest, child.get_metadata());
    }
    const_cast<Bytes&>(node.get_metadata()) = longest;
  }
};

}  // namespace

class Gaps::Tree : public __gnu_pbds::tree<Gap, __gnu_pbds::null_type, std::less<>,
                                           __gnu_pbds::rb_tree_tag, Longest> {
 public:
  // Removes the gaps that overlap or touch a range. Returns the range that holds them all and it.
  Gap remove_around(Gap range) {
    auto at = lower_bound({range.first, 0});
    if (at != begin() && std::prev(at)->second >= range.first) --at;
    for (; at != end() && at->first <= range.second; at = erase(at))
      range = {std::min(range.first, at->first), std::max(range.second, at->second)};
    return range;
  }

  // NOLINTNEXTLINE(misc-no-recursion): the tree is balanced.
  std::optional<Address> highest(node_const_iterator node, Bytes size, Bytes alignment,
                                 Address top) const {
    if (node == node_end() || node.get_metadata() < size) return std::nullopt;
    if (const auto [floor, ceiling] = **node; floor < top) {
      if (const auto above = highest(node.get_r_child(), size, alignment, top)) return above;
      const Address last = std::min(ceiling, top);
      if (last >= size && align_down(last - size, alignment) >= floor)
        return align_down(last - size, alignment);
    }
    return highest(node.get_l_child(), size, alignment, top);
  }
};

Gaps::Gaps(Address begin, Address end) : tree_(std::make_unique<Tree>()) { release(begin, end); }

Gaps::~Gaps() = default;

void Gaps::occupy(Address begin, Address end) {
  const Gap around = tree_->remove_around({begin, end});
  if (around.first < begin) tree_->insert({around.first, begin});
  if (around.second > end) tree_->insert({end, around.second});
}

void Gaps::release(Address begin, Address end) {
  if (begin < end) tree_->insert(tree_->remove_around({begin, end}));
}

std::optional<Address> Gaps::find(Bytes size, Bytes alignment, Address top) const {
  return tree_->highest(tree_->node_begin(), size, alignment, top);
}

}  // namespace farside
