// Each core in turn, however busy it is.
#include "components/migration/policy.h"

namespace farside::migration {
namespace {

class RoundRobin final : public Policy {
 public:
  const Candidate& choose(const Request& request) override {
    return request.candidates[turn_++ % request.candidates.size()];
  }

 private:
  std::size_t turn_ = 0;
};

const PolicyKind kind{"round_robin", PolicyKind::maker<RoundRobin>};

}  // namespace
}  // namespace farside::migration
