// The report in a real browser, and its tables in pandas.

#include "core/image/image_files.hpp"
#include "tests/app/commands.hpp"

namespace forestlod {
namespace {

/// Works the controls, and writes what it saw into the page's title.
constexpr std::string_view visitor = R"js(<script>
addEventListener("load", async () => {
  const form = document.querySelector("form").elements;
  const canvas = document.querySelector(".wipe canvas");
  const settle = async () => { await Promise.all(images.values()); await new Promise((done) => setTimeout(done, 20)); };
  const set = async (control, property, value) => {
    control[property] = value;
    for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind, { bubbles: true }));
    await settle();
  };
  // Chromium warns of many readings of one canvas.
  const copy = () => {
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    return context;
  };
  const row = () => [...copy().getImageData(0, 24, canvas.width, 1).data];
  const seen = { heading: document.querySelector("h2").textContent, bold: [...document.querySelectorAll("b")].map((b) => b.textContent),
                 charts: document.querySelectorAll("svg circle").length };
  await set(form.crop, "checked", false);
  seen.halves = row();
  await set(document.querySelector(".wipe input"), "value", 0);
  seen.right = row();
  await set(form.right, "selectedIndex", 2);
  await set(form.shot, "selectedIndex", 1);
  for (const view of ["colour", "error", "overdraw", "lod"]) {
    await set(form.view, "value", view);
    seen[view] = row();
  }
  const place = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent("pointerdown", { buttons: 1, clientX: place.right, clientY: place.top }));
  await settle();
  seen.dragged = row();
  seen.fetched = performance.getEntriesByType("resource").length;
  document.title = encodeURIComponent(JSON.stringify(seen)).replaceAll("%", "=");
});
</script>)js";

class ReportPage : public Commands {
 protected:
  void SetUp() override {
    folder.write(
        "study.json",
        R"({"name": "</script>{{ x }}<markup 0>", "scenes": [{"name": "<b>=1+1</b>", "trees": [{"species": "palm"}]}],
        "sweep": {"seed": [3]}, "size": [64, 48], "frames": 2, "repeats": 1,
        "techniques": ["full", {"name": "stochastic_pruning", "label": "<b>=1+1</b></script>", "sweep": {"leaf_px": [2]}}]})");
    const Outcome outcome = forestlod({"run", "study.json", "--out", "a"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  /// The bytes of row 24.
  std::vector<int> row_of(const std::string& file) const {
    const Image8 image = read_image(folder.path() / "a" / file);
    std::vector<int> bytes;
    for (int x = 0; x < image.width; ++x) {
      for (int channel = 0; channel < 4; ++channel) bytes.push_back(image.at(x, 24)[channel]);
    }
    return bytes;
  }

  void expect_pandas_to_read_it() const {
    const Outcome read = shell(R"py(/usr/bin/python3 -c "
import glob, pandas
frames = pandas.read_csv('a/frames.csv')
print(frames.scene[0], len(frames), frames.flip.dtype, frames.flicker.isna().sum(), frames.software_driver.dtype, frames['swept.seed'][0])
print({str(pandas.read_csv(file).get('trees_ms', frames.flip).dtype) for file in glob.glob('a/tables/*.csv')})")py");
    EXPECT_EQ(read.out, "<b>=1+1</b> seed=3 4 float64 2 bool 3\n{'float64'}\n") << read.err;
  }
};

Json unescape(std::string_view page) {
  page.remove_prefix(page.find("<title>") + 7);
  page = page.substr(0, page.find('<'));
  std::string text;
  for (size_t at = 0; at < page.size(); at += page[at] == '=' ? 3U : 1U)
    text += page[at] == '=' ? static_cast<char>(std::stoi(std::string(page.substr(at + 1, 2)), nullptr, 16)) : page[at];
  return Json::parse(text);
}

TEST_F(ReportPage, WorksAloneAndOfflineAndKeepsNamesAsText) {
  EXPECT_THAT(text("a/tables/1-runs.tex"), HasSubstr(R"(\textless{}b\textgreater{}=1+1\textless{}/b)"));
  EXPECT_THAT(text("a/charts/1-triangles-along-path.svg"), HasSubstr("&lt;b&gt;=1+1"));
  if (shell("/usr/bin/python3 -c 'import pandas'").status == 0) expect_pandas_to_read_it();
  if (!has_program("chromium")) GTEST_SKIP() << "Chromium is not installed";

  folder.write("alone/page.html", text("a/report.html") + std::string(visitor));
  // Chromium refuses to start as root with its sandbox.
  const Outcome browser = shell(R"sh([ "$(id -u)" != 0 ] || as_root=--no-sandbox
      timeout 100 chromium $as_root --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile \
        --enable-logging=stderr --virtual-time-budget=60000 --dump-dom "file://$PWD/alone/page.html")sh");
  ASSERT_EQ(browser.status, 0) << browser.err;
  EXPECT_THAT(browser.err, Not(HasSubstr("CONSOLE")));
  const Json seen = unescape(browser.out);
  EXPECT_EQ(seen["fetched"], 0);
  EXPECT_THAT(seen["heading"].get<std::string>(), testing::StartsWith("<b>=1+1</b> seed=3, dolly"));
  EXPECT_THAT(seen["bold"].get<std::vector<std::string>>(), Not(testing::Contains("=1+1")));
  EXPECT_GT(seen["charts"], 20);

  const Json runs = summary("a")["runs"];
  std::vector<int> halves = row_of(runs[0]["images"][0]);
  EXPECT_EQ(seen["right"], halves);
  std::ranges::copy_n(row_of("images/1-reference-tick000.png").begin(), 32 * 4, halves.begin());
  EXPECT_EQ(seen["halves"], halves);
  const std::string last = runs[1]["images"][1];
  EXPECT_EQ(seen["colour"], row_of(last));
  for (const std::string view : {"error", "overdraw", "lod"})
    EXPECT_EQ(seen[view], row_of(last.substr(0, last.size() - 4) + "-" + view + ".png")) << view;
  EXPECT_EQ(seen["dragged"], row_of("images/1-reference-tick240.png"));
}

}  // namespace
}  // namespace forestlod
