#include "driver/rewrite.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "driver/launch_stubs.h"

namespace ascsim::driver {
namespace {

std::string rewritten(std::string_view source, const RewriteOptions& options = {}) {
  const Tokens tokens(source);
  Edits edits(tokens);
  if (rewrite(tokens, options, edits).needs_preprocessing) return "needs preprocessing";
  return edits.apply();
}

std::string squeezed(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::vector<KernelEntry> entries_of(std::string_view source) {
  return find_kernel_entries(Tokens(source)).definitions;
}

TEST(Rewrite, MovesTheWholeCalleeBehindTheLaunch) {
  struct Case {
    const char *why, *before, *callee;
  };
  constexpr Case kCases[] = {
      {"a plain name", "", "k"},
      {"nested template arguments", "x = 1; ", "k<A<B>, 2>"},
      {"a shift in them", "", "k<1 << 3>"},
      {"a comparison in them", "", "k<(a > b), N <= 4>"},
      {"a scope", "", "a::b<T>::k<T>"},
      {"the global scope", "return ", "::k"},
      {"after a condition", "if (a < b) ", "k"},
      {"a pointer", "else ", "(*k)"},
      {"a table of kernels", "case 1: ", "self->table[i]"},
      {"a name made by a macro", "{ ", "NAME(add, half)"},
      {"a pasted name", "#define GO(t) ", "add_##t##_##16"},
      {"a pointer in a macro", "#define GO(p) ", "(*p)"},
  };
  for (const auto& [why, before, callee] : kCases) {
    const std::string source = std::string(before) + callee + "<<<n, 0, s>>>(x);";
    EXPECT_EQ(squeezed(rewritten(source)),
              squeezed(std::string(before) + "::ascsim::Launch(n,0,s)?void():" + callee + "(x);"))
        << why;
  }
}

TEST(Rewrite, FindsTheEndOfTheLaunch) {
  for (const char* values : {"1", "n >> 1, nullptr", "f(a<b<c<d>>>()), 0, s", "1, size<T>"}) {
    EXPECT_EQ(squeezed(rewritten(std::string("k<<<") + values + ">>>(x)")),
              squeezed(std::string("::ascsim::Launch(") + values + ")?void():k(x)"));
  }
}

TEST(Rewrite, LeavesOtherCodeAlone) {
  for (const char* source : {
           "puts(\"k<<<1>>>() __global__ void f() {}\");",
           "auto s = R\"x(\n)\" k<<<1>>>();\n)x\";",
           "// k<<<1>>>(); \\\n k<<<1>>>();",
           "/* __global__ void f() { } */ /*",
           "friend auto operator<<<T>(S&, V<W<X<T>>>);",
           "int n = 1'000; char c = '\"'; a[aicore] = b[host];",
           "#error don't k<<<1>>>()\n#ifndef __global__\n#define __global__\n#endif",
           "__global__ __vector__ void declared(GM_ADDR x);",
       }) {
    EXPECT_EQ(rewritten(source), source);
  }
}

TEST(Rewrite, KeepsEveryLineInPlace) {
  const std::string source =
      "__global__ void k(int x)\n{\n    body(x);\n}\nvoid f() {\n  k<A,\n  B>\n  <<<1,\n0>>>(\n  "
      "argument);\n}\n";
  const std::string result = rewritten(source);
  for (const char* row : {"\n    body(x);\n", "\n  argument);\n"}) {
    ASSERT_NE(result.find(row), std::string::npos) << row;
    EXPECT_EQ(std::count(result.begin(), result.begin() + result.find(row), '\n'),
              std::count(source.begin(), source.begin() + source.find(row), '\n'));
  }
}

TEST(Rewrite, ErasesClangsExecutionSpaces) {
  EXPECT_EQ(rewritten("inline [host, aicore] int f();"), "inline                int f();");
  EXPECT_EQ(rewritten("#define D [aicore]\n__fp16 x;"), "#define D         \nhalf   x;");
}

TEST(Rewrite, AsksForThePreprocessorWhenMacrosSplitAKernel) {
  for (const char* source : {
           "#define KERNEL __global__ __aicore__\nKERNEL void k() {}",
           "#define CORE __cube__\n__global__ CORE void k() {}",
           "#if A\n__global__ void k(int)\n#else\n__global__ void k()\n#endif\n{}",
           "__global__ void k() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}}",
           "#define CONFIG <<<1, 0, s>>>\nk CONFIG(x);",
           "#if A\nk1\n#else\nk2\n#endif\n<<<1>>>();",
       }) {
    EXPECT_EQ(rewritten(source), "needs preprocessing") << source;
  }
}

TEST(Rewrite, WrapsAKernelThatAMacroHoldsWhole) {
  const std::string result =
      rewritten("#define K(t) __global__ void k_##t(t x) { \\\n use(x); }\n");
  EXPECT_NE(result.find("enter_kernel"), std::string::npos);
  EXPECT_EQ(std::ranges::count(result, '\n'), 2);
}

TEST(Rewrite, CapturesByNameWhenTwoCompilationsShareTheClosure) {
  const std::string result =
      rewritten("template <class... T> __global__ void k(int a, float*, T... rest) {}",
                {.preprocessed = true, .per_core = true});
  EXPECT_NE(result.find("[a, rest...]"), std::string::npos) << result;
}

TEST(KernelEntries, ReadTheKindInAnyOrder) {
  constexpr std::pair<const char*, const char*> kCases[] = {
      {"__vector__ __global__ __aicore__ void k() {}", "0"},
      {"extern \"C\" __global__ __cube__ void k() {}", "1"},
      {"__schedmode__(1) __global__ __mix__(1, N) void k() {}", "(::ascsim::mix_kind<1, N>())"},
      {"__global__ __cube__ void k(); __global__ void k() {}", "1"},
      {"__global__ __cube__ void other(); __global__ __aicore__ void k() {}", "255"},
  };
  for (const auto& [source, kind] : kCases) {
    const auto entries = entries_of(source);
    ASSERT_EQ(entries.size(), 1) << source;
    EXPECT_EQ(entries[0].name, "k") << source;
    EXPECT_EQ(entries[0].kind, kind) << source;
  }
}

TEST(KernelEntries, TellNamesFromTypes) {
  using enum KernelParameter::Form;
  struct Case {
    const char *parameter, *name;
    KernelParameter::Form form;
  };
  constexpr Case kCases[] = {
      {"GM_ADDR x", "x", kPointer},           {"__gm__ float *__restrict y", "y", kPointer},
      {"float z[4]", "z", kPointer},          {"unsigned int", "", kScalar},
      {"const uint32_t n = 8", "n", kScalar}, {"const ns::Tiling", "", kStruct},
      {"Pair<int, char*> p", "p", kStruct},
  };
  for (const auto& [parameter, name, form] : kCases) {
    const auto entries = entries_of(std::string("__global__ void k(") + parameter + ") {}");
    ASSERT_EQ(entries.at(0).parameters.size(), 1) << parameter;
    EXPECT_EQ(entries[0].parameters[0].name, name) << parameter;
    EXPECT_EQ(entries[0].parameters[0].form, form) << parameter;
  }
}

TEST(LaunchStubs, NameNoneOfTheKernelsTypes) {
  const std::string header =
      launch_stub_header(entries_of("__global__ void k(GM_ADDR x, float f, Tiling t) {}").at(0));
  EXPECT_NE(header.find("const void* ascsim_x0, float ascsim_f1, const void* ascsim_t2)"),
            std::string::npos)
      << header;
}

TEST(CoreQuestion, IsAskedOnlyWhereTheAnswerMayHaveToBeConstant) {
  constexpr std::pair<const char*, bool> kCases[] = {
      {"if ASCEND_IS_AIC { f(); }", false},
      {"if (ready && g_coreType == AIV) return;", false},
      {"if constexpr (g_coreType == AIV) return;", true},
      {"if constexpr (ASCEND_IS_AIC) return;", true},
      {"template <int32_t core = g_coreType> void f();", true},
      {"#if defined(__DAV_C220_CUBE__)\n#endif", true},
      {"#ifdef __DAV_VEC__\n#endif // g_coreType", true},
      {"#ifdef __DAV_C310__\n#endif // g_coreType", false},
  };
  for (const auto& [source, asks] : kCases) {
    EXPECT_EQ(asks_for_core_type(Tokens(source)), asks) << source;
  }
}

}  // namespace
}  // namespace ascsim::driver
