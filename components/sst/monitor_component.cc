// farside.Monitor: stops the run, writes the result folder, and gives `sst` its exit status.
#include "components/sst/sst.h"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "components/node/monitor.h"
#include "components/node/result_folder.h"
#include "components/os/process.h"
#include "components/sst/describe.h"
#include "components/sst/events.h"
#include "components/sst/mpi_check.h"
#include "components/sst/oversubscription.h"
#include "components/sst/refusal.h"
#include "components/sst/sst_options.h"

namespace farside::sst {

class MonitorComponent final : public SST::Component,
                               public DocumentsParams<ClusterSize, ResultPath> {
 public:
  SST_ELI_REGISTER_COMPONENT(MonitorComponent, "farside", "Monitor",
                             SST_ELI_ELEMENT_VERSION(0, 1, 0),
                             "Ends the run and writes its result folder; a cluster has one",
                             COMPONENT_CATEGORY_SYSTEM)
  SST_ELI_DOCUMENT_PORTS({"node%d", "To the `control` port of the node with that id, over 1us", {}})

  MonitorComponent(SST::ComponentId_t id, SST::Params& params) : Component(id) {
    or_refuse(getName(), [&] { build(Config(values_of(params))); });
  }

  void init(unsigned phase) override {
    if (phase != 1) return;
    for (NodeId node = 0; node < links_.size(); ++node) {
      or_refuse(getName(), [&] { check(node, reports_.emplace_back(next_report(node))); });
    }
    // No rank leaves this phase before all have, so none writes to a folder that is another run's.
    or_refuse(getName(), [&] { folder_->open(std::exchange(reports_, {})); });
  }

  void setup() override { folder_->start(); }

  void complete(unsigned phase) override {
    if (phase != 1) return;
    for (NodeId node = 0; node < links_.size(); ++node) reports_.push_back(next_report(node));
  }

  // SST writes its own statistics later, and has no way to end in failure that still lets every
  // component finish. So the folder is sealed as the process exits.
  void finish() override {
    folder_->close(std::move(reports_));
    static const std::unique_ptr<ResultFolder> closed = std::move(folder_);
    const auto seal = [] {
      if (closed->seal() == 0) return;
      static_cast<void>(std::fflush(nullptr));
      std::_Exit(1);
    };
    if (std::atexit(seal) != 0) seal();
  }

 private:
  void build(Config config) {
    const NodeId nodes = ClusterSize{{config}}.nodes;
    const std::string out = ResultPath{{config}}.value;
    config.refuse_unknown_keys();
    if (getTimeConverter("1ps").getFactor() != 1) {
      throw InputError("Farside counts picoseconds; run sst without --timebase");
    }
    refuse_unsupported_options();
    refuse_oversubscription();
    settings_ = settings_of(config);
    const SST::RankInfo size = getNumRanks();
    if (size.rank > 1) refuse_faulty_mpi();
    folder_ = std::make_unique<ResultFolder>(
        out, ResultFolder::Engine{"sst", size.rank, size.thread, PACKAGE_VERSION}, settings_);
    monitor_ = Monitor(nodes);
    for (NodeId node = 0; node < nodes; ++node) {
      links_.push_back(
          configureLink(concat("node", node), "1ps",
                        new SST::Event::Handler<MonitorComponent, &MonitorComponent::hear>(this)));
      if (links_.back() == nullptr) {
        throw InputError("port node", node, " is not connected, though `nodes` is ", nodes);
      }
    }
    if (isPortConnected(concat("node", nodes))) {
      throw InputError("port node", nodes, " is connected, though `nodes` is only ", nodes);
    }
  }

  NodeReport next_report(NodeId node) {
    const std::unique_ptr<SST::Event> event(links_[node]->recvUntimedData());
    const auto* report = dynamic_cast<const ReportEvent*>(event.get());
    if (report == nullptr)
      refuse(concat(getName(), ": port node", node, " leads to no farside.Node"));
    return report->report();
  }

  void check(NodeId port, const NodeReport& node) const {
    if (node.id != port) {
      throw InputError("port node", port, " leads to the node whose `id` is ", node.id);
    }
    for (const auto& [key, setting] : settings_) {
      if (node.settings.at(key) == setting) continue;
      throw InputError("its `", key, "` is '", setting.text, "', but that of node ", port, " is '",
                       node.settings.at(key).text, "'; give them the same");
    }
  }

  void hear(SST::Event* event) {
    if (dynamic_cast<TimingEvent*>(event) != nullptr) {
      take<TimingEvent>(event);
      if (!monitor_.must_begin_timing()) return;
      for (SST::Link* link : links_) link->send(new TimingEvent);
      return;
    }
    const auto change = take<StateEvent>(event);
    if (!monitor_.must_stop(change->from, change->to)) return;
    for (SST::Link* link : links_) link->send(nullptr);
  }

  Monitor monitor_{0};
  Settings settings_;
  std::unique_ptr<ResultFolder> folder_;
  std::vector<SST::Link*> links_;
  std::vector<NodeReport> reports_;
};

}  // namespace farside::sst
