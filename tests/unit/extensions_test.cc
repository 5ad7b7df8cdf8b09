#include "isa/extensions.h"

#include <gtest/gtest.h>

namespace farside::isa {
namespace {

TEST(Extensions, AnIsaStringImpliesWhatTheSpecificationSays) {
  EXPECT_EQ(parse_isa("rv64i"), 0U);
  EXPECT_EQ(parse_isa("RV64GC"), extensions("mafdc"));
  EXPECT_EQ(parse_isa("rv64iv"), extensions("fdv"));
  EXPECT_EQ(parse_isa("rv64imac_zicsr_zifencei_xbgas"), extensions("macx"));
  EXPECT_EQ(parse_isa("rv64gc_v"), parse_isa("rv64gcv"));
  EXPECT_EQ(parse_isa("rv64gcvxbgas"), extensions("mafdcvx"));
  EXPECT_EQ(isa_string(extensions("mafdcvx")), "rv64imafdcv_xbgas");
  for (const char* wrong : {"", "rv64", "rv32gc", "rv64gcb", "rv64gc_zba", "rv64e", "gc"})
    EXPECT_EQ(parse_isa(wrong), std::nullopt) << wrong;
}

TEST(Extensions, AnArchAttributeGivesTheVectorLengthAndWhatNoCoreHas) {
  const BuiltFor plain = parse_arch_attribute(
      "rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_v1p0_zicsr2p0_zmmul1p0_zca1p0_zve64d1p0_zvl128b1p0_"
      "zvl32b1p0");
  EXPECT_EQ(plain.vector_bits, 128U);
  EXPECT_EQ(plain.beyond, "");
  const BuiltFor more = parse_arch_attribute("rv64i2_b1p0_zicbop1p0_zimop_zvl1024b_xtheadba1p0");
  EXPECT_EQ(more.vector_bits, 1024U);
  EXPECT_EQ(more.beyond, "b, zimop, xtheadba");
  EXPECT_EQ(parse_arch_attribute("").vector_bits, 0U);
}

// The words are GNU as's.
TEST(Extensions, EachInstructionNeedsItsOwn) {
  const std::vector<std::pair<std::uint32_t, std::string_view>> cases{
      {0x00b50533, ""},    // add
      {0x00000073, ""},    // ecall
      {0xc0002573, ""},    // rdcycle
      {0x02b50533, "m"},   // mul
      {0x02b5453b, "m"},   // divw
      {0x00b5352f, "a"},   // amoadd.d
      {0x00052507, "f"},   // flw
      {0x00b57553, "f"},   // fadd.s
      {0x00302573, "f"},   // frcsr
      {0x00a53027, "fd"},  // fsd
      {0x62b57543, "fd"},  // fmadd.d
      {0x40157553, "fd"},  // fcvt.s.d
      {0x952e, "c"},       // c.add
      {0x2505, "c"},       // c.addiw
      {0x2108, "cfd"},     // c.fld
      {0xa02a, "cfd"},     // c.fsdsp
      {0x0c0072d7, "v"},   // vsetvli
      {0x02057087, "v"},   // vle64.v
      {0xc2202573, "v"},   // csrr vlenb
  };
  for (const auto& [bits, letters] : cases)
    EXPECT_EQ(needed_by(bits, xbgas::Dialect::rev), extensions(letters)) << std::hex << bits;
  for (const xbgas::Dialect dialect : {xbgas::Dialect::rev, xbgas::Dialect::legacy}) {
    for (const xbgas::Instruction& instruction : xbgas::table(dialect))
      EXPECT_EQ(needed_by(instruction.match, dialect), extensions("x")) << instruction.mnemonic;
  }
}

}  // namespace
}  // namespace farside::isa
