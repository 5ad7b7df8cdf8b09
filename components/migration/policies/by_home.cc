// A fixed partner for each ordinary core, so that cores need share no state to choose.
#include "components/migration/policy.h"

namespace farside::migration {
namespace {

class ByHome final : public Policy {
 public:
  const Candidate& choose(const Request& request) override {
    return request.candidates[request.home % request.candidates.size()];
  }
};

const PolicyKind kind{"by_home", PolicyKind::maker<ByHome>};

}  // namespace
}  // namespace farside::migration
