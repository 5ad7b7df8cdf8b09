#include "components/node/verdict.h"

#include <algorithm>

#include "components/base/text.h"

namespace farside {
namespace {

constexpr std::size_t most_lines = 16;

std::string where(const Finding& finding) {
  return concat("pc ", hex(finding.pc), " in ",
                finding.function.empty() ? "an unknown function" : finding.function);
}

// Such as "node 3" or "nodes 0-5, 7".
std::string node_list(const std::vector<NodeId>& nodes) {
  std::string text = nodes.size() == 1 ? "node " : "nodes ";
  for (std::size_t first = 0, last = 0; first < nodes.size(); first = ++last) {
    while (last + 1 < nodes.size() && nodes[last + 1] == nodes[last] + 1) ++last;
    text +=
        concat(first == 0 ? "" : ", ", nodes[first], last == first ? "" : concat("-", nodes[last]));
  }
  return text;
}

// One line for each distinct text, naming all the nodes that it applies to.
class Lines {
 public:
  void add(NodeId node, const std::string& text) {
    const auto [entry, is_new] = nodes_.try_emplace(text);
    if (is_new) order_.push_back(text);
    entry->second.push_back(node);
  }

  std::string str() const {
    std::string text;
    for (std::size_t index = 0; index < std::min(order_.size(), most_lines); ++index) {
      text += concat("\n  ", node_list(nodes_.at(order_[index])), ": ", order_[index]);
    }
    if (order_.size() > most_lines)
      text += concat("\n  and ", order_.size() - most_lines, " more, listed in run.json");
    return text;
  }

 private:
  std::map<std::string, std::vector<NodeId>> nodes_;
  std::vector<std::string> order_;
};

void explain_faults(Verdict& verdict) {
  std::ranges::stable_sort(verdict.failures, {},
                           [](const Verdict::Located& one) { return one.finding.cycle; });
  const auto& [node, first] = verdict.failures.front();
  verdict.status = "failed";
  verdict.cycles = first.cycle;
  verdict.threads.clear();
  verdict.message = concat("node ", node, " failed at cycle ", first.cycle, ", ", where(first),
                           ": ", first.cause, first.detail);
  if (verdict.failures.size() > 1) {
    verdict.message += concat("\n", verdict.failures.size() - 1,
                              " more failed before the run stopped; see run.json");
  }
}

}  // namespace

Verdict judge(const std::vector<NodeReport>& reports) {
  Verdict verdict;
  for (const NodeReport& report : reports) {
    verdict.cycles = std::max(verdict.cycles, report.cycles);
    if (report.failure) verdict.failures.push_back({report.id, *report.failure});
    for (const Finding& thread : report.threads) verdict.threads.push_back({report.id, thread});
  }
  if (!verdict.failures.empty()) {
    explain_faults(verdict);
    return verdict;
  }

  Lines lines;
  for (const NodeReport& report : reports) {
    if (report.exit_code) lines.add(report.id, concat("exited with code ", *report.exit_code));
    for (const Finding& thread : report.threads)
      lines.add(report.id, concat(thread.cause, ", at ", where(thread), thread.detail));
  }
  const auto first_in = [&](NodeState state) {
    return std::ranges::find(reports, state, &NodeReport::state);
  };
  if (const auto limited = first_in(NodeState::at_limit); limited != reports.end()) {
    verdict.status = "limit";
    verdict.cycles = limited->cycles;
    verdict.message = concat("stopped by limit.cycles at cycle ", verdict.cycles);
  } else if (first_in(NodeState::running) != reports.end()) {
    verdict.status = "interrupted";
    verdict.message = concat("interrupted at cycle ", verdict.cycles);
  } else if (std::ranges::any_of(reports, [](const NodeReport& report) {
               return report.exit_code.value_or(0) != 0;
             })) {
    verdict.status = "failed";
    verdict.message = "the program reported failure";
  } else if (first_in(NodeState::blocked) != reports.end()) {
    verdict.status = "deadlock";
    verdict.message = concat("deadlock at cycle ", verdict.cycles,
                             ": every thread is waiting and nothing is in flight");
  } else if (std::ranges::none_of(reports, &NodeReport::was_timed)) {
    verdict.status = "failed";
    verdict.message =
        "nothing was timed: core.fast_forward is on, but the program began no region; call "
        "farside_region_begin where timing should start, or set core.fast_forward=off";
  } else {
    verdict.status = "ok";
    return verdict;
  }
  verdict.message += lines.str();
  return verdict;
}

}  // namespace farside
