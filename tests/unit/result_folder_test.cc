#include "components/node/result_folder.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "components/base/text.h"

namespace farside {
namespace {

TEST(ResultFolder, OfTwoRunsThatFoundItEmptyOnlyOneOpensIt) {
  const std::filesystem::path path = concat(testing::TempDir(), "farside-result-", getpid());
  ResultFolder first(path, {.name = "first"}, {});
  ResultFolder second(path, {.name = "the second"}, {});
  first.open({});
  const Bytes size = std::filesystem::file_size(path / "run.json");
  EXPECT_THROW(second.open({}), InputError);
  EXPECT_EQ(std::filesystem::file_size(path / "run.json"), size);
  std::filesystem::remove_all(path);
}

}  // namespace
}  // namespace farside
