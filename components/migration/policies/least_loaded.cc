// The core with the fewest threads. Among equals, the one with the fewest extensions, which leaves
// the better ones for threads that need them.
#include <algorithm>
#include <bit>

#include "components/migration/policy.h"

namespace farside::migration {
namespace {

class LeastLoaded final : public Policy {
 public:
  const Candidate& choose(const Request& request) override {
    return *std::ranges::min_element(request.candidates, {}, [](const Candidate& candidate) {
      return std::pair{candidate.threads, std::popcount(candidate.extensions)};
    });
  }
};

const PolicyKind kind{"least_loaded", PolicyKind::maker<LeastLoaded>};

}  // namespace
}  // namespace farside::migration
