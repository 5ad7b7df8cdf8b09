// farside.MemHierarchyPort: the level below a node's L1s, in memHierarchy or any other StandardMem.
// It reads whole lines for fills and writes them for write-backs. The data means nothing.
//
// While the node fast-forwards, the hierarchy is left idle and a copy of the L2's tags stands in
// for it. When timing begins, the lines in that copy are loaded into the hierarchy.
#include "components/sst/sst.h"

#include <sst/core/interfaces/stdMem.h>

#include <atomic>
#include <iostream>
#include <unordered_map>

#include "components/memory/l2_tags.h"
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
    std::optional<L2Params> l2;
    if (TimingMode{{config}}.fast_forward) l2.emplace(L2Params{{config}});
    return [this, l2](const NodeContext& node) { return std::make_unique<Model>(*this, node, l2); };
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
  class Model final : public MemoryPort {
   public:
    Model(MemHierarchyPort& port, const NodeContext& node, const std::optional<L2Params>& l2)
        : port_(port), node_(node), stand_in_(l2), hit_latency_(l2 ? l2->latency : 0) {}

    Cycle access(const MemoryRequest& request) override {
      if (stand_in_) {
        stand_in_->warm(request.line, request.write);
        return request.issued + hit_latency_;
      }
      if (request.client != nullptr) node_.timeline.expect_reply();
      port_.issue_at(std::max(node_.clock.time_of(request.issued), loaded_), request);
      return unknown;
    }

    void begin_timing() override {
      // All at once, the requests would take several times the host memory of the cache itself.
      constexpr std::uint64_t lines_a_cycle = 256;
      if (!stand_in_) return;
      std::uint64_t sent = 0;
      for (const L2Tags::Way& way : stand_in_->contents()) {
        loaded_ = port_.getCurrentSimCycle() + node_.clock.time_of(sent++ / lines_a_cycle);
        port_.issue_at(loaded_,
                       {.line = stand_in_->line_of(way), .write = way.dirty, .whole_line = true});
      }
      stand_in_.reset();
    }

    void reset_dram(Cycle now) override { port_.send_at(node_.clock.time_of(now), nullptr); }

   private:
    MemHierarchyPort& port_;
    NodeContext node_;
    std::optional<L2Tags> stand_in_;
    Cycle hit_latency_;
    Picoseconds loaded_ = 0;  // When the last of the stand-in's lines is sent.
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

  void issue_at(Picoseconds time, const MemoryRequest& request) { send_at(time, new Due(request)); }
  // An empty event resets the DRAM.
  void send_at(Picoseconds time, Due* event) {
    const Picoseconds now = getCurrentSimCycle();
    timer_->send(std::max(time, now) - now, event);
  }

  void due(SST::Event* event) {
    if (event == nullptr) {
      auto* reset = new Memory::Read(0, line_, 0, 0, reset_mark);
      reset->setNoncacheable();
      return memory_->send(reset);
    }
    const MemoryRequest request = take<Due>(event)->request;
    Memory::Request* sent = nullptr;
    const Address mark = request.whole_line ? no_fetch_mark : 0;
    if (request.write) {
      sent = new Memory::Write(request.line, line_, {}, false, 0, 0, mark);
    } else {
      sent = new Memory::Read(request.line, line_, 0, 0, mark);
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
