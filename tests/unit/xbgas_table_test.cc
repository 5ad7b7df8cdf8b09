#include <gtest/gtest.h>

#include "isa/xbgas.h"

namespace farside::isa::xbgas {
namespace {

std::string text_of(std::uint32_t word, Dialect dialect) {
  const Instruction* found = find(word, dialect);
  return found == nullptr ? "" : disassemble(*found, word);
}

TEST(XbgasTable, NoWordIsTwoInstructions) {
  for (const Dialect dialect : {Dialect::rev, Dialect::legacy}) {
    for (const Instruction& one : table(dialect)) {
      for (const Instruction& other : table(dialect)) {
        const bool overlap = ((one.match ^ other.match) & one.form->mask & other.form->mask) == 0;
        EXPECT_EQ(overlap, &one == &other) << one.mnemonic << " and " << other.mnemonic;
      }
    }
  }
}

TEST(XbgasTable, TheSameWordReadsDifferentlyInEachDialect) {
  EXPECT_EQ(text_of(0x0007f57b, Dialect::legacy), "eaddie e10,a5,0");
  EXPECT_EQ(text_of(0x0007f57b, Dialect::rev), "ese e0,10(a5)");
  EXPECT_EQ(text_of(0x44a737b3, Dialect::legacy), "ersd a5,a4,e10");
  EXPECT_EQ(text_of(0x44a737b3, Dialect::rev), "ersd a4,a0,e15");
  EXPECT_EQ(text_of(0x0ec5e56b, Dialect::legacy), "eamoadd.w a0,a1,a2");
  EXPECT_EQ(text_of(0x0ec5e56b, Dialect::rev), "");
}

}  // namespace
}  // namespace farside::isa::xbgas
