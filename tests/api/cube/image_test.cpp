// LoadImageToLocal on images whose bytes count up from 0.
#include <numeric>

#include "harness.h"

namespace ascsim::test {
namespace {

using AscendC::AippInputFormat;

template <typename T>
std::vector<float> loaded_image(AippInputFormat format, AscendC::AippParams<T> params,
                                const AscendC::LoadImageToLocalParams& window, uint32_t count) {
  Bytes bytes(256);
  std::iota(bytes.begin(), bytes.end(), 0);
  const DeviceArray<uint8_t> image(bytes);
  params.cPaddingParams = {1, 9};
  std::vector<float> result;
  EXPECT_TRUE(is_clean(simulate(cube_on(Arch::k2201), [&] {
    const AscendC::LocalTensor<T> dst(TPosition::A1, 0, count);
    SetAippFunctions(global_of(image), global_of(image)[200], format, params);
    LoadImageToLocal(dst, window);
    settle();
    for (const T value : values_of(dst)) result.push_back(value);
  })));
  return result;
}

TEST(LoadImageToLocal, SharesChromaAndClampsBytes) {
  AscendC::AippParams<int8_t> params;
  params.swapParams.isSwapUV = true;
  params.dtcParams.dtcMeanCh1 = 100;
  EXPECT_EQ(
      loaded_image(AippInputFormat::YUV420SP_U8, params, {2, 2, 2, 2, 4}, 16),
      (std::vector<float>{10, 107, 127, 9, 11, 107, 127, 9, 14, 107, 127, 9, 15, 107, 127, 9}));
}

TEST(LoadImageToLocal, NormalisesARowBetweenItsBorders) {
  AscendC::AippParams<half> params;
  params.paddingParams = {0, 1, 2, 3, 4};
  params.swapParams = {true, false, true};
  params.singleLineParams = {true};
  params.dtcParams = {1, 0, 0, 0.5, 0, 0, 2, 1, 1};
  EXPECT_EQ(loaded_image(AippInputFormat::XRGB8888_U8, params, {2, 0, 0, 1, 2, 0, 0, 1, 0}, 12),
            (std::vector<float>{1, 2, 3, 4, 19, 10, 9, 9, 27, 14, 13, 9}));
}

}  // namespace
}  // namespace ascsim::test
