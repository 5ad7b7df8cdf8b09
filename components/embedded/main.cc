// farside-engine, which the Python package drives:
//
//   run KEY=VALUE...     simulates, and writes the result folder
//   check KEY=VALUE...   refuses bad input, or prints every resolved value as JSON
//   describe             prints every parameter and statistic as JSON
//   mnemonics            prints the header that gives C and assembly the xBGAS mnemonics
//
// It exits with 2 for input refused before time starts, and with 1 for a run that is not `ok`.
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <span>

#include "components/base/text.h"
#include "components/embedded/engine.h"
#include "components/node/json.h"
#include "components/node/result_folder.h"

namespace farside {
namespace {

volatile std::sig_atomic_t interrupted = 0;

Config config_from(std::span<char*> words) {
  Config::Values values;
  for (const std::string word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) throw InputError("'", word, "' is not KEY=VALUE");
    values[word.substr(0, equals)] = word.substr(equals + 1);
  }
  return Config(std::move(values));
}

int describe(const Config& config) {
  Json parameters = Json::object();
  for (const auto& [key, parameter] : config.resolved()) {
    parameters[key] = {{"default", parameter.fallback},
                       {"accepts", parameter.accepted()},
                       {"meaning", parameter.meaning},
                       {"needs", parameter.needs}};
  }
  Json statistics = Json::array();
  for (const Statistic& statistic : all_statistics()) {
    statistics.push_back({{"unit", statistic.unit},
                          {"statistic", statistic.name},
                          {"measure", statistic.measure},
                          {"meaning", statistic.meaning}});
  }
  std::cout << dump({{"parameters", parameters}, {"statistics", statistics}});
  return 0;
}

void print_macros(isa::xbgas::Dialect dialect) {
  const std::string macros = isa::xbgas::assembler_macros(dialect);
  std::cout << "#ifdef __ASSEMBLER__\n" << macros << "#else\n__asm__(\n";
  std::istringstream lines(macros);
  for (std::string line; std::getline(lines, line);) std::cout << std::quoted(line) << " \"\\n\"\n";
  std::cout << ");\n#endif\n";
}

int print_mnemonics() {
  std::cout << "#ifdef __xbgas_legacy\n";
  print_macros(isa::xbgas::Dialect::legacy);
  std::cout << "#else\n";
  print_macros(isa::xbgas::Dialect::rev);
  std::cout << "#endif\n";
  return 0;
}

int check(const Config& config, const ClusterSettings& settings) {
  const EmbeddedEngine engine(settings, 1);
  const ResultFolder folder(settings.node.process.out, {}, {});
  Json texts = Json::object();
  Json values = Json::object();
  for (const auto& [key, parameter] : config.resolved()) {
    texts[key] = parameter.text;
    values[key] = parameter.quantity ? Json(parameter.number) : Json(parameter.text);
  }
  values["network.shape"] = engine.topology().shape();
  const Topology::OnMerlin merlin = engine.topology().on_merlin();
  values["merlin.builder"] = merlin.builder;
  for (const auto& [name, value] : merlin.attributes) {
    values["merlin.attributes"][name] = std::visit([](const auto& v) { return Json(v); }, value);
  }
  std::cout << dump({{"texts", texts}, {"values", values}});
  return 0;
}

[[noreturn]] void run(const Config& config, const ClusterSettings& settings) {
  if (settings.models.memory != ModelChoice::Model::builtin ||
      settings.models.network != ModelChoice::Model::builtin) {
    throw InputError(
        "merlin and memhierarchy need SST; add --engine sst, or set memory.model and network.model "
        "to builtin");
  }
  ResultFolder folder(settings.node.process.out, {.name = "embedded"}, settings_of(config));
  EmbeddedEngine engine(settings, settings.network.nodes);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1})
    std::signal(signal, [](int) { interrupted = 1; });
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);  // Writes fail instead.
  folder.open(std::vector<NodeReport>(settings.network.nodes));
  folder.start();
  std::vector<NodeReport> reports = engine.run(interrupted);
  reports.front().inputs = host_inputs::take();
  folder.close(std::move(reports));
  std::_Exit(folder.seal());  // Taking the nodes apart would only cost time.
}

int main(std::span<char*> words) {
  const std::string command = words.size() > 1 ? words[1] : "";
  if (command == "mnemonics") return print_mnemonics();
  if (command != "describe" && command != "check" && command != "run") {
    throw InputError("this program is driven by the `farside` command");
  }
  Config config = config_from(words.subspan(2));
  const ClusterSettings settings{{config}};
  config.refuse_unknown_keys();
  if (command == "run") run(config, settings);
  return command == "check" ? check(config, settings) : describe(config);
}

}  // namespace
}  // namespace farside

int main(int count, char** words) {
  try {
    return farside::main({words, static_cast<std::size_t>(count)});
  } catch (const farside::InputError& error) {
    std::cerr << "farside: " << error.what() << '\n';
    return 2;
  } catch (const std::exception& error) {
    std::cerr << "farside: " << error.what() << '\n';
    return 1;
  }
}
