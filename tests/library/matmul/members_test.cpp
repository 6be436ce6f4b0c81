// The members as a program calls them, on a cube core and from vector cores.
#include "library/matmul/matrices.h"

namespace ascsim::test {
namespace {

using AscendC::GlobalTensor;
using AscendC::LocalTensor;
using AscendC::MatmulClient;
using AscendC::MatmulImpl;
using AscendC::TPosition;

template <typename T, TPosition position = TPosition::GM, CubeFormat format = CubeFormat::ND,
          LayoutMode layout = LayoutMode::NONE, bool shared = false>
using Of = AscendC::MatmulType<position, format, T, true, layout, shared>;
using OnCube = MatmulImpl<Of<half>, Of<half>, Of<float>>;
using ToGm = MatmulClient<Of<half>, Of<half>, Of<float>>;
using ToUb = MatmulClient<Of<half>, Of<half>, Of<float, TPosition::VECIN>>;

constexpr int kSide = 32;
constexpr int kArea = kSide * kSide;
const test::Setup kCubeOnly{.kind = KernelKind::kCube};
const test::Setup kOneToOne{.kind = KernelKind::kMix1To1};
const test::Setup kOneToTwo{.kind = KernelKind::kMix1To2};

// Two by two base blocks.
class MatmulMembers : public testing::Test {
 protected:
  template <typename Object>
  void set_inputs(Object& object) const {
    object.SetTensorA(global_of(a_gm));
    object.SetTensorB(global_of(b_gm));
  }
  // The tiles of C one after another, M first.
  std::vector<float> tiles() const {
    std::vector<float> values;
    values.reserve(kArea);
    for (int i = 0; i < kArea; ++i)
      values.push_back(c.at(i / 256 % 2 * 16 + i % 256 / 16, i / 512 * 16 + i % 16));
    return values;
  }
  std::vector<float> scaled(int factor) const {
    std::vector<float> values = as<float>(c.values);
    for (float& value : values) value *= factor;
    return values;
  }

  const Numbers a = random_numbers(kSide, kSide, 1);
  const Numbers b = random_numbers(kSide, kSide, 2);
  const Numbers c = product_of(a, b);
  const DeviceArray<half> a_gm{as<half>(a.values)}, b_gm{as<half>(b.values)};
  const DeviceArray<float> c_gm{std::vector<float>(kArea)}, spare_gm{kArea};
  TCubeTiling tiling = tiling_of(kSide, kSide, kSide);
};

TEST_F(MatmulMembers, BothVectorCoresTakeTilesIntoUb) {
  std::vector<float> seen[2];
  EXPECT_TRUE(is_clean(simulate(kOneToTwo, [&] {
    ToUb mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
    set_inputs(mm);
    const LocalTensor<float> ub(TPosition::VECIN, 0, kArea);
    for (int i = 0; mm.Iterate(); ++i) mm.GetTensorC(ub[i * 256], 0, true);
    mm.End();
    seen[mm.GetSubBlockIdx()] = values_of(ub);
  })));
  EXPECT_EQ(seen[0], tiles());
  EXPECT_EQ(seen[1], tiles());
}

TEST_F(MatmulMembers, AsynchronousTilesNeedAWorkspaceAndAWait) {
  std::vector<float> seen;
  const auto run = [&](bool with_workspace, bool waits) {
    return simulate(kOneToOne, [&] {
      ToUb mm;
      REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
      set_inputs(mm);
      if (with_workspace) mm.SetWorkspace(global_of(spare_gm));
      mm.Iterate<false>();
      const LocalTensor<float> ub(TPosition::VECIN, 0, kArea);
      for (int i = 0; i < 4; ++i) mm.GetTensorC<false>(ub[i * 256]);
      if (waits) mm.WaitGetTensorC();
      AscendC::Adds(ub, ub, 0.0F, kArea);
      seen = values_of(ub);
    });
  };
  EXPECT_TRUE(is_clean(run(true, true)));
  EXPECT_EQ(seen, tiles());
  EXPECT_TRUE(has_error(run(true, false), Kind::kPipeHazard, "GetTensorC"));
  EXPECT_TRUE(has_error(run(false, true), Kind::kBadParameter, "SetWorkspace"));
}

TEST_F(MatmulMembers, AnAsynchronousResultIsReadOnlyAfterItsWait) {
  const auto run = [&](bool awaitable, bool waits) {
    return simulate(kOneToOne, [&] {
      ToGm mm;
      REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
      set_inputs(mm);
      mm.IterateAll<false>(global_of(c_gm), 0, false, awaitable);
      if (waits) mm.WaitIterateAll();
      AscendC::DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), global_of(c_gm), 8);
    });
  };
  EXPECT_TRUE(is_clean(run(true, true)));
  EXPECT_EQ(c_gm.values(), scaled(1));
  EXPECT_TRUE(has_error(run(true, false), Kind::kCoreRace, "IterateAll"));
  EXPECT_TRUE(has_error(run(false, true), Kind::kDeadlock, "waitIterateAll"));
}

TEST_F(MatmulMembers, OneWorkspaceForBothCoresIsHarmlessOnlyWithEqualResults) {
  const auto run = [&](bool equal) {
    return simulate(kOneToTwo, [&] {
      ToGm mm;
      REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
      set_inputs(mm);
      if (!equal && mm.GetSubBlockIdx() == 1) mm.SetTensorA(global_of(b_gm));
      mm.IterateAll(global_of(spare_gm));
      AscendC::DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), global_of(spare_gm), 8);
    });
  };
  EXPECT_TRUE(has_warning(run(true), Kind::kCoreRace, "the bytes were equal"));
  EXPECT_TRUE(has_error(run(false), Kind::kCoreRace, "IterateAll"));
}

TEST_F(MatmulMembers, FillCannotClearCFromACubeCore) {
  const auto kernel = [&] { AscendC::Fill(global_of(c_gm), kArea, 1.0F); };
  EXPECT_TRUE(has_warning(simulate(kCubeOnly, kernel), Kind::kBadParameter, "does nothing"));
  EXPECT_EQ(c_gm.values(), scaled(0));
}

TEST(ConvertFromBytes, MakesAConstantTiling) {
  static constexpr uint8_t kBytes[sizeof(TCubeTiling)] = {2, 0, 0, 0, 1, 1};
  constexpr auto kTiling = convert_from_bytes<TCubeTiling>(kBytes);
  EXPECT_EQ(kTiling.usedCoreNum, 2);
  EXPECT_EQ(kTiling.M, 257);
}

TEST_F(MatmulMembers, TakesAFromUbAndBFromEachCoresOwnL1) {
  const DeviceArray<half> b_nz(as<half>(in_nz(b, 16)));
  const DeviceArray<half> zeros{std::vector<half>(kArea, 0)};
  EXPECT_TRUE(is_clean(simulate(kOneToTwo, [&] {
    AscendC::TPipe pipe;
    MatmulClient<Of<half, TPosition::VECOUT>, Of<half, TPosition::TSCM, CubeFormat::NZ>, Of<float>>
        mm;
    REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &tiling);
    const bool first = mm.GetSubBlockIdx() == 0;
    AscendC::TBuf<TPosition::TSCM> l1;
    pipe.InitBuffer(l1, kArea * sizeof(half));
    AscendC::DataCopy(l1.Get<half>(), global_of(first ? b_nz : zeros), kArea);
    const LocalTensor<half> ub(TPosition::VECOUT, 0, kArea);
    AscendC::DataCopy(ub, global_of(a_gm), kArea);
    AscendC::SyncAll();
    mm.SetTensorA(ub);
    mm.SetTensorB(l1.Get<half>());
    mm.IterateAll(global_of(first ? c_gm : spare_gm));
  })));
  EXPECT_EQ(c_gm.values(), scaled(1));
  EXPECT_EQ(spare_gm.values(), scaled(0));
}

constexpr MatmulConfig kDualMaster = [] {
  MatmulConfig config = CFG_NORM;
  config.enableMixDualMaster = true;
  return config;
}();

TEST_F(MatmulMembers, SharedMatricesAreMultipliedOnce) {
  using Shared = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::NONE, true>;
  const auto add_with = [&](auto mm) {
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
    set_inputs(mm);
    mm.IterateAll(global_of(c_gm), 1);
  };
  EXPECT_TRUE(
      is_clean(simulate(kOneToTwo, [&] { add_with(MatmulClient<Shared, Shared, Of<float>>()); })));
  EXPECT_EQ(c_gm.values(), scaled(1));
  EXPECT_TRUE(is_clean(simulate(kOneToTwo, [&] {
    add_with(MatmulClient<Shared, Shared, Of<float>, Of<float>, kDualMaster>());
  })));
  EXPECT_EQ(c_gm.values(), scaled(2));
}

TEST_F(MatmulMembers, PartialSumsStayInL0CUntilAnotherObjectRuns) {
  tiling = tiling_of(kSide, kSide, kSide, kSide, kSide);
  const auto run = [&](bool interrupted) {
    return simulate(kCubeOnly, [&] {
      OnCube mm;
      OnCube other;
      REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling, other, tiling);
      for (int i = 0; i < 3; ++i) {
        set_inputs(mm);
        mm.Iterate(i != 0);
      }
      set_inputs(other);
      if (interrupted) other.Iterate();
      mm.GetTensorC(global_of(c_gm));
    });
  };
  EXPECT_TRUE(is_clean(run(false)));
  EXPECT_EQ(c_gm.values(), scaled(3));
  EXPECT_TRUE(has_error(run(true), Kind::kOverlap, "another Matmul object"));
}

TEST_F(MatmulMembers, TheUpperPolicyLeavesLowerBlocksAlone) {
  static constexpr MatmulApiStaticTiling kConstant =
      GetMatmulApiTiling<Of<half>, Of<half>, Of<float>, Of<float>>(
          GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{32, 32, 32, 16, 16, 16}));
  EXPECT_TRUE(is_clean(simulate(kCubeOnly, [&] {
    MatmulImpl<Of<half>, Of<half>, Of<float>, Of<float>, kConstant, AscendC::MatmulCallBackFunc<>,
               AscendC::Impl::Detail::TrianUpperMatmulPolicy>
        mm;
    mm.Init(nullptr);
    set_inputs(mm);
    mm.IterateAll(global_of(c_gm));
  })));
  std::vector<float> expected = scaled(1);
  for (int row = 16; row < kSide; ++row) std::fill_n(&expected[row * kSide], 16, 0.0F);
  EXPECT_EQ(c_gm.values(), expected);
}

void copy_b_block(const LocalTensor<int8_t>& block, const void* gm, int row, int column, int height,
                  int width, uint64_t pitch, uint64_t /*data*/) {
  GlobalTensor<half> b;
  b.SetGlobalBuffer(static_cast<half*>(const_cast<void*>(gm)));
  AscendC::DataCopy(block.ReinterpretCast<half>(), b[row * height * pitch + column * width],
                    AscendC::Nd2NzParams(1, height, width, 0, pitch, height, 1, 0));
}

void store_with_relu(const void* gm, const LocalTensor<int8_t>& sums, const void* params,
                     uint64_t /*info*/, uint64_t /*data*/) {
  const auto& given = *static_cast<const AscendC::DataCopyOutParams*>(params);
  GlobalTensor<float> c;
  c.SetGlobalBuffer(static_cast<float*>(const_cast<void*>(gm)));
  AscendC::Fixpipe(c, sums.ReinterpretCast<float>(),
                   AscendC::FixpipeParamsV220(given.oriNSize, 16, 16, given.dstStride, true));
}

TEST_F(MatmulMembers, CallbacksRunOnTheCubeCore) {
  EXPECT_TRUE(is_clean(simulate(kOneToOne, [&] {
    MatmulClient<Of<half>, Of<half>, Of<float>, Of<float>, CFG_NORM,
                 AscendC::MatmulCallBackFunc<store_with_relu, nullptr, copy_b_block>>
        mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
    mm.SetUserDefInfo(kSide);
    set_inputs(mm);
    mm.IterateAll(global_of(c_gm));
  })));
  std::vector<float> expected = scaled(1);
  for (float& value : expected) value = std::max(value, 0.0F);
  EXPECT_EQ(c_gm.values(), expected);
}

TEST_F(MatmulMembers, AVectorOrAScalarIsOneRow) {
  tiling = tiling_of(1, kSide, kSide);
  EXPECT_TRUE(is_clean(simulate(kCubeOnly, [&] {
    MatmulImpl<Of<half, TPosition::GM, CubeFormat::VECTOR>, Of<half>, Of<float>> mm;
    mm.Init(&tiling);
    set_inputs(mm);
    mm.IterateAll(global_of(c_gm));
    mm.SetTensorA(half(2));
    mm.IterateAll(global_of(c_gm)[kSide]);
  })));
  const Numbers sums = product_of({1, kSide, std::vector<int>(kSide, 2)}, b);
  for (int j = 0; j < kSide; ++j) {
    EXPECT_EQ(c_gm.data()[j], c.at(0, j));
    EXPECT_EQ(c_gm.data()[kSide + j], sums.at(0, j));
  }
}

TEST_F(MatmulMembers, Hf32DropsTheLowBitsOfAFloat) {
  tiling = tiling_of(1, 1, 1);
  const DeviceArray<float> input(std::vector<float>{1 + 0x1p-20F, 1});
  EXPECT_TRUE(is_clean(simulate(kCubeOnly, [&] {
    MatmulImpl<Of<float>, Of<float>, Of<float>> mm;
    mm.Init(&tiling);
    mm.SetTensorA(global_of(input));
    mm.SetTensorB(global_of(input)[1]);
    for (const int i : {0, 1}) {
      mm.SetHF32(i == 0);
      mm.IterateAll(global_of(c_gm)[i]);
    }
  })));
  EXPECT_EQ(c_gm.data()[0], 1);
  EXPECT_EQ(c_gm.data()[1], 1 + 0x1p-20F);
}

TEST_F(MatmulMembers, ScalesEachColumnOfAnIntegerProduct) {
  std::vector<uint64_t> scales(kSide);
  for (int j = 0; j < kSide; ++j) scales[j] = std::bit_cast<uint32_t>(j < 20 ? 0.5F : 2.0F);
  const DeviceArray<int8_t> left(as<int8_t>(a.values)), right(as<int8_t>(b.values));
  const DeviceArray<uint64_t> scales_gm(scales);
  const DeviceArray<half> result(kArea);
  const auto run = [&](bool with_scales) {
    return simulate(kCubeOnly, [&] {
      MatmulImpl<Of<int8_t>, Of<int8_t>, Of<half>, Of<int32_t>> mm;
      mm.Init(&tiling);
      mm.SetTensorA(global_of(left));
      mm.SetTensorB(global_of(right));
      if (with_scales) mm.SetQuantVector(global_of(scales_gm));
      mm.IterateAll(global_of(result));
    });
  };
  EXPECT_TRUE(has_error(run(false), Kind::kBadParameter, "SetQuantScalar"));
  EXPECT_TRUE(is_clean(run(true)));
  for (int i = 0; i < kArea; ++i)
    ASSERT_EQ(float{result.data()[i]}, c.values[i] * (i % kSide < 20 ? 0.5F : 2.0F)) << i;
}

TEST_F(MatmulMembers, SparseWeightsPickTheirRowsOfA) {
  constexpr int kDepth = 256;
  tiling = tiling_of(kSide, kSide, kDepth, 16, 16, 64);
  tiling.depthA1 = tiling.depthB1 = 2;
  const Numbers left = random_numbers(kSide, kDepth, 3);
  const Numbers weights = random_numbers(kSide, kDepth / 2, 4);
  // Manual: of four rows, a pair's first index picks from the first three and its second from the
  // last three.
  Numbers dense{kDepth, kSide};
  Numbers indices{kSide, kDepth / 8};
  for (int j = 0; j < kSide; ++j) {
    for (int i = 0; i < kDepth / 2; ++i) {
      const int index = (j + i / 2) % 3;
      dense.at(i / 2 * 4 + i % 2 + index, j) = weights.at(j, i);
      indices.at(j, i / 4) |= index << (i % 4 * 2);
    }
  }
  const DeviceArray<int8_t> left_gm(as<int8_t>(left.values)), right_gm(as<int8_t>(weights.values));
  const DeviceArray<uint8_t> indices_gm(as<uint8_t>(in_nz(indices, 8)));
  const DeviceArray<int32_t> result(kArea);
  EXPECT_TRUE(is_clean(simulate(kCubeOnly, [&] {
    using Sparse =
        AscendC::SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>;
    MatmulImpl<Of<int8_t>, Sparse, Of<int32_t>, Of<int32_t>, CFG_MDL> mm;
    mm.Init(&tiling);
    mm.SetTensorA(global_of(left_gm));
    mm.SetTensorB(global_of(right_gm), true);
    mm.SetSparseIndex(global_of(indices_gm));
    mm.IterateAll(global_of(result));
  })));
  EXPECT_EQ(result.values(), product_of(left, dense).values);
}

TEST_F(MatmulMembers, ABatchSharesOneRightMatrix) {
  using Halves = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::NORMAL>;
  tiling = tiling_of(kSide / 4, kSide, kSide);
  EXPECT_TRUE(is_clean(simulate(kCubeOnly, [&] {
    MatmulImpl<Halves, Halves, Of<float, TPosition::GM, CubeFormat::ND, LayoutMode::NORMAL>> mm;
    mm.Init(&tiling);
    set_inputs(mm);
    mm.SetBatchNum(4, 1);
    mm.IterateBatch(global_of(c_gm), false, 0, false);
  })));
  EXPECT_EQ(c_gm.values(), scaled(1));
}

// A and B each hold two interleaved groups that are half of K, so summing over G gives A x B.
TEST_F(MatmulMembers, ABatchSumsTheGroupsThatCLacks) {
  using Heads = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::BSNGD>;
  const DeviceArray<half> b_turned(as<half>(transpose_of(b).values));
  TCubeTiling& t = tiling = tiling_of(kSide, kSide, kSide / 2);
  t.ALayoutInfoB = t.BLayoutInfoB = t.CLayoutInfoB = t.CLayoutInfoG = 1;
  t.ALayoutInfoN = t.BLayoutInfoN = t.CLayoutInfoN = 1;
  t.ALayoutInfoS = t.BLayoutInfoS = t.CLayoutInfoS1 = t.CLayoutInfoS2 = kSide;
  t.ALayoutInfoG = t.BLayoutInfoG = 2;
  t.ALayoutInfoD = t.BLayoutInfoD = kSide / 2;
  EXPECT_TRUE(is_clean(simulate(kOneToOne, [&] {
    MatmulClient<Heads, Heads, Of<float, TPosition::GM, CubeFormat::ND, LayoutMode::BNGS1S2>> mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
    mm.SetTensorA(global_of(a_gm));
    mm.SetTensorB(global_of(b_turned), true);
    mm.IterateBatch<false, true>(global_of(c_gm), 2, 2, false);
    mm.WaitIterateBatch();
  })));
  EXPECT_EQ(c_gm.values(), scaled(1));
}

TEST_F(MatmulMembers, SaysWhatIsMissing) {
  const auto registers = [&] {
    ToGm mm;
    if (AscendC::GetSubBlockIdx() == 1) return;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &tiling);
  };
  EXPECT_TRUE(has_error(simulate(kCubeOnly, registers), Kind::kBadParameter, "ASCENDC_CUBE_ONLY"));
  EXPECT_TRUE(has_error(simulate(kOneToTwo, registers), Kind::kDeadlock, "REGIST_MATMUL_OBJ"));

  const auto on_cube = [&](const std::function<void(OnCube&)>& calls) {
    return simulate(kCubeOnly, [&] {
      OnCube mm;
      mm.Init(&tiling);
      calls(mm);
    });
  };
  tiling.isBias = 0;
  EXPECT_TRUE(
      has_error(on_cube([](OnCube& mm) { mm.Iterate(); }), Kind::kBadParameter, "call SetTensorA"));
  EXPECT_TRUE(has_error(on_cube([&](OnCube& mm) { mm.GetTensorC(global_of(c_gm)); }),
                        Kind::kBadParameter, "call Iterate"));
  EXPECT_TRUE(has_error(on_cube([&](OnCube& mm) { mm.SetBias(global_of(c_gm)); }),
                        Kind::kBadParameter, "isBias = 0"));
}

}  // namespace
}  // namespace ascsim::test
