// farside.Dram: Farside's DRAM model as a backend of memHierarchy.MemController.
#include "components/sst/sst.h"

#include <sst/elements/memHierarchy/membackend/memBackend.h>

#include <array>
#include <optional>

#include "components/memory/dram/dram.h"
#include "components/sst/events.h"
#include "components/sst/refusal.h"
#include "components/sst/slots.h"

namespace farside::sst {

namespace hierarchy = SST::MemHierarchy;

class DramBackend final : public hierarchy::SimpleMemBackend,
                          public DocumentsParams<MemoryShape, DramParams>,
                          private DramListener {
 public:
  FARSIDE_SST_SUBCOMPONENT(DramBackend, "Dram",
                           "Farside's DRAM controller, as a backend of memHierarchy.MemController",
                           SST::MemHierarchy::SimpleMemBackend)
  // The names are those of memHierarchy's own DRAM backends.
  SST_ELI_DOCUMENT_STATISTICS({"row_already_open", "Accesses to the open row", "lines", 1},
                              {"no_row_open", "Accesses to a bank with no open row", "lines", 1},
                              {"wrong_row_open", "Accesses that closed another row", "lines", 1})
  using DocumentsParams::ELI_getParams;

  DramBackend(SST::ComponentId_t id, SST::Params& params)
      : SimpleMemBackend(id, params),
        replies_(configureSelfLink("reply", "1ps", handler<&DramBackend::reply>())),
        decisions_(configureSelfLink("decision", "1ps", handler<&DramBackend::decide>())),
        outlets_{registerStatistic<std::uint64_t>("row_already_open"),
                 registerStatistic<std::uint64_t>("no_row_open"),
                 registerStatistic<std::uint64_t>("wrong_row_open")} {
    or_refuse(getName(), [&] { build(Config(values_of(params))); });
  }

  std::string getBackendConvertorType() override { return "farside.DramConvertor"; }
  bool isClocked() override { return false; }

  // The controller has its own queues, so it takes every request.
  bool issueRequest(ReqId id, hierarchy::Addr line, bool write, unsigned /*size*/) override {
    start(id, line, write ? DramOperation::write : DramOperation::read);
    return true;
  }

  void start(ReqId id, Address line, DramOperation operation) {
    const Picoseconds done = dram_->access(line, operation, now(), id);
    if (done != never) scheduled(id, done);
    watch();
  }

  void reset() { dram_->reset(now()); }

  void finish() override {
    const DramStats& stats = dram_->stats();
    outlets_[0]->addData(stats.row_hits.value());
    outlets_[1]->addData(stats.row_misses.value());
    outlets_[2]->addData(stats.row_conflicts.value());
  }

 private:
  struct Reply final : SST::Event {
    explicit Reply(ReqId answered) : request(answered) {}
    ReqId request;
    NotSerializable(Reply);
  };

  template <auto Method>
  SST::Event::HandlerBase* handler() {
    return new SST::Event::Handler<DramBackend, Method>(this);
  }

  void build(Config config) {
    const MemoryShape shape{{config}};
    const DramParams params{{config}};
    config.refuse_unknown_keys();
    m_memSize = shape.capacity;
    m_reqWidth = static_cast<std::uint32_t>(shape.line);
    DramListener& listener = *this;
    dram_ = std::make_unique<Dram>(params, shape.line, listener);
  }

  Picoseconds now() const { return getCurrentSimCycle(); }

  void scheduled(std::uint64_t token, Picoseconds done) override {
    replies_->send(std::max(done, now()) - now(), new Reply(token));
  }
  void reply(SST::Event* event) { handleMemResponse(take<Reply>(event)->request); }

  void watch() {
    const Picoseconds next = std::max(dram_->next_decision(), now());
    if (next >= next_decision_) return;
    next_decision_ = next;
    decisions_->send(next - now(), nullptr);
  }
  void decide(SST::Event* /*empty*/) {
    if (now() != next_decision_) return;
    next_decision_ = never;
    dram_->advance(now());
    watch();
  }

  SST::Link* replies_;
  SST::Link* decisions_;
  std::array<SST::Statistics::Statistic<std::uint64_t>*, 3> outlets_;
  std::unique_ptr<Dram> dram_;
  Picoseconds next_decision_ = never;
};

// memHierarchy's caches fetch a line even to overwrite it, and its convertors show a backend too
// little to tell. This one sees the marks that farside.MemHierarchyPort puts on requests.
class DramConvertor final : public hierarchy::SimpleMemBackendConvertor {
 public:
  FARSIDE_SST_SUBCOMPONENT(DramConvertor, "DramConvertor",
                           "Hands requests to farside.Dram, which loads it by itself",
                           SST::MemHierarchy::SimpleMemBackendConvertor)
  SST_ELI_DOCUMENT_STATISTICS(MEMBACKENDCONVERTOR_ELI_STATS)

  DramConvertor(SST::ComponentId_t id, SST::Params& params, hierarchy::MemBackend* backend,
                std::uint32_t /*width*/)
      : SimpleMemBackendConvertor(id, params, backend, backend->getRequestWidth()) {}

  bool issue(BaseReq* base) override {
    auto* request = base->isMemEv() ? static_cast<MemReq*>(base) : nullptr;
    const bool reads = request != nullptr && !request->isWrite();
    const Address mark = reads ? request->getMemEvent()->getInstructionPointer() : 0;
    if (mark != no_fetch_mark && mark != reset_mark) return SimpleMemBackendConvertor::issue(base);
    auto& backend = *static_cast<DramBackend*>(m_backend);
    if (mark == reset_mark) backend.reset();
    backend.start(request->id(), request->addr(), DramOperation::allocate);
    return true;
  }
};

}  // namespace farside::sst
