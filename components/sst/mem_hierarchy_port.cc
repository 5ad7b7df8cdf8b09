// farside.MemHierarchyPort: the level below a node's L1s, in memHierarchy or any other StandardMem.
// It reads whole lines for fills and writes them for write-backs. The data means nothing.
#include "components/sst/sst.h"

#include <sst/core/interfaces/stdMem.h>

#include <atomic>
#include <iostream>
#include <unordered_map>

#include "components/sst/events.h"
#include "components/sst/hierarchy_check.h"
#include "components/sst/slots.h"

namespace farside::sst {

class MemHierarchyPort final : public MemorySlot, public DocumentsParams<MemoryShape> {
 public:
  using Memory = SST::Interfaces::StandardMem;

  FARSIDE_SST_SUBCOMPONENT(MemHierarchyPort, "MemHierarchyPort",
                           "Puts memHierarchy below a node's L1s", farside::sst::MemorySlot)
  SST_ELI_DOCUMENT_SUBCOMPONENT_SLOTS({"interface", "Usually memHierarchy.standardInterface",
                                       "SST::Interfaces::StandardMem"})

  MemHierarchyPort(SST::ComponentId_t id, SST::Params& params)
      : MemorySlot(id, params),
        memory_(loadUserSubComponent<Memory>(
            "interface", SST::ComponentInfo::SHARE_NONE, getTimeConverter("1ps"),
            new Memory::Handler<MemHierarchyPort, &MemHierarchyPort::replied>(this))),
        timer_(configureSelfLink(
            "issue", "1ps",
            new SST::Event::Handler<MemHierarchyPort, &MemHierarchyPort::due>(this))) {
    values["memory.model"] = "memhierarchy";
  }

  ModelFactory factory(Config& config) override {
    if (memory_ == nullptr) {
      throw InputError("the `interface` slot of its farside.MemHierarchyPort needs a ",
                       "memHierarchy.standardInterface");
    }
    const MemoryShape shape{{config}};
    line_ = shape.line;
    capacity_ = shape.capacity;
    return [this](const NodeContext& node) { return std::make_unique<Model>(*this, node); };
  }

  // A memory that does not reach an address ignores an untimed read of it. That shows even where
  // check_routes cannot see.
  void init(unsigned phase) override {
    memory_->init(phase);
    if (phase == 0) {
      for (const Address line : {Address{0}, align_down(capacity_ - 1, line_)}) {
        memory_->sendUntimedData(new Memory::Read(line, line_));
        ++ends_unreached_;
      }
    }
    while (const auto reply = std::unique_ptr<Memory::Request>(memory_->recvUntimedData())) {
      --ends_unreached_;
    }
  }

  void setup() override {
    memory_->setup();
    check_hierarchy();
  }
  void complete(unsigned phase) override { memory_->complete(phase); }
  void finish() override { memory_->finish(); }

  // Over a read that it cannot route, memHierarchy may abort before setup() reaches this node.
  void emergencyShutdown() override {
    static std::atomic_flag said;
    if (ends_unreached_ == 0 || said.test_and_set()) return;
    std::cerr << concat("farside: ", getParentComponentName(),
                        ": if memHierarchy raised that error, ", range_rule(capacity_), "\n");
  }

 private:
  struct Model final : MemoryPort {
    Model(MemHierarchyPort& owner, const NodeContext& context) : port(owner), node(context) {}
    Cycle access(const MemoryRequest& request) override {
      if (request.client != nullptr) node.timeline.expect_reply();
      port.issue_at(node.clock.time_of(request.issued), request);
      return unknown;
    }
    MemHierarchyPort& port;
    NodeContext node;
  };

  struct Due final : SST::Event {
    explicit Due(const MemoryRequest& waiting) : request(waiting) {}
    MemoryRequest request;
    NotSerializable(Due);
  };

  void check_hierarchy() const {
    const Bytes line = memory_->getLineSize();  // Zero if no cache is below.
    if (line != 0 && line != line_) {
      throw InputError("memory.line is ", line_, "B, but the cache_line_size below it is ", line,
                       "; give them the same");
    }
    check_routes(*memory_, capacity_, line_);
    if (ends_unreached_ != 0) throw InputError(range_rule(capacity_));
  }

  void issue_at(Picoseconds time, const MemoryRequest& request) {
    const Picoseconds now = getCurrentSimCycle();
    timer_->send(std::max(time, now) - now, new Due(request));
  }

  void due(SST::Event* event) {
    const MemoryRequest request = take<Due>(event)->request;
    Memory::Request* sent = nullptr;
    if (request.write) {
      sent = new Memory::Write(request.line, line_, {});
    } else {
      sent = new Memory::Read(request.line, line_);
    }
    if (request.client != nullptr) awaited_.emplace(sent->getID(), request);
    memory_->send(sent);
  }

  void replied(Memory::Request* reply) {
    const auto entry = awaited_.extract(std::unique_ptr<Memory::Request>(reply)->getID());
    if (entry) inbox->memory_replied(*entry.mapped().client, entry.mapped().token);
  }

  Memory* memory_;
  SST::Link* timer_;
  std::unordered_map<Memory::Request::id_t, MemoryRequest> awaited_;
  Bytes line_ = 0;
  Bytes capacity_ = 0;
  unsigned ends_unreached_ = 0;
};

}  // namespace farside::sst
