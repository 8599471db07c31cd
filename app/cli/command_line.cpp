#include "app/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"
#include "core/base/error.hpp"
#include "core/base/installation.hpp"
#include "core/base/version.hpp"
#include "techniques/registry.hpp"

namespace forestlod::cli {
namespace {

constexpr int bad_input = 2;

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("_-./=,:+", letter) != nullptr;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

class CommandLine {
 public:
  CommandLine(const std::string& program, Command view)
      : app_("Compares level-of-detail techniques for forests against a ray-traced reference.", program) {
    app_.get_formatter()->enable_footer_formatting(false);
    app_.require_subcommand(1);
    app_.set_version_flag("--version", fmt::format("forestlod {} ({})", version().number, version().commit));
    declare_experiments();
    declare_results();
    declare_images();
    declare_viewer(view);
    declare_grow();
    declare_bake();
    declare_listings();
    declare_cache();
    app_.footer(examples_text({"compare oak --trees 50", "view birch --trees 200", "compare --help"}));
  }

  int execute(int argc, char** argv, const Registry& registry) {
    options_.command = app_.get_name();
    options_.arguments.assign(argv + 1, argv + argc);
    for (const std::string& argument : options_.arguments) options_.command += " " + shell_word(argument);
    try {
      if (argc > 1 && argv[1][0] != '-' && std::ranges::count(names_, argv[1]) == 0 && argv[1] != worker_name) {
        throw InputError(unknown_name("command", argv[1], names_));
      }
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : bad_input;
    }
    return command_(options_, registry);
  }

 private:
  static constexpr std::string_view worker_name = "worker";

  /// Each is what follows the program's name.
  using Examples = std::initializer_list<std::string_view>;

  std::string examples_text(Examples examples) const {
    std::string text = "EXAMPLES:";
    for (const std::string_view example : examples) text += fmt::format("\n  {} {}", app_.get_name(), example);
    return text;
  }

  CLI::App& add(std::string_view name, Command command, const std::string& summary, Examples examples) {
    if (name != worker_name) names_.push_back(name);
    CLI::App& app = *app_.add_subcommand(std::string(name), summary);
    app.footer(examples_text(examples));
    return *app.callback([this, command] { command_ = command; });
  }

  void add_input(CLI::App& app) {
    app.add_option("INPUT", options_.input, "A scene, model or species file, or a preset's name")->required();
    app.add_option("--trees", options_.trees, "How often to plant a single tree (1)")->type_name("N");
    add_growth(app);
  }

  void add_growth(CLI::App& app) {
    app.add_option("--grade", options_.grade, "game (leaf cards) or film (modelled leaves)")->type_name("GRADE");
    app.add_option("--height", options_.height, "The tree's height in metres")->type_name("METRES");
    app.add_option("--seed", options_.seed, "Grows and plants other trees (1)")->type_name("N");
  }

  void add_settings(CLI::App& app) {
    app.add_option("--set", options_.settings, "Changes a technique's setting; can be repeated")
        ->type_name("T.KEY=V")
        ->allow_extra_args(false);
  }

  CLI::Option* add_techniques(CLI::App& app, const std::string& help) {
    return app.add_option("--technique", options_.techniques, help)->type_name("T")->allow_extra_args(false);
  }

  void add_view(CLI::App& app) {
    add_settings(app);
    app.add_option("--path", options_.path, "dolly (the default), orbit, walk, flyover, closeup or a keyframe file")
        ->type_name("PATH");
    app.add_option("--environment", options_.environment, "Changes the scene's light, wind or season; can be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    app.add_option("--aa", options_.aa, "none (the default), msaa or taa")->type_name("AA");
    app.add_option("--alpha-to-coverage", options_.alpha_to_coverage, "true (the default under msaa) or false")
        ->type_name("BOOL");
    app.add_option("--size", options_.size, "The image size (640x360; on a GPU, compare has 1920x1080)")
        ->type_name("WxH");
  }

  void add_moment(CLI::App& app) {
    app.add_option("--at", options_.at, "How far along the path, from 0 (the default) to 1")->type_name("SHARE");
    app.add_option("--show", options_.show, "colour (the default), lod, overdraw or error")->type_name("VIEW");
  }

  void add_device(CLI::App& app) {
    app.add_option("--device", options_.device, "A number from `devices`, or part of a name")->type_name("DEVICE");
    app.add_flag("--validate", options_.validate, "Fail on any Vulkan validation or OpenGL debug message");
  }

  void declare_experiments() {
    CLI::App& run_app = add("run", run, "Runs an experiment file, or continues an interrupted one",
                            {"run study.json", "run study.json --dry-run", "run study.json --shard 2/8 --out parts/2"});
    run_app.add_option("EXPERIMENT", options_.input, "An experiment file")->required();

    CLI::App& compare_app = add(
        "compare", compare, "Compares techniques on one input",
        {"compare my_tree.glb --trees 50 --sweep", "compare oak --grade film --path walk --environment shadows=true",
         "compare spruce --technique broadleaf --set broadleaf.threshold_px=16"});
    add_input(compare_app);
    add_techniques(compare_app, "Runs only this one; can be repeated");
    compare_app.add_flag("--sweep", options_.sweep, "Sweeps each technique's quality setting");
    add_view(compare_app);
    compare_app.add_option("--frames", options_.frames, "How many ticks to measure (12), or all")->type_name("N");
    compare_app.add_option("--repeats", options_.repeats, "How often to repeat the timing (3; 5 on a GPU)")
        ->type_name("N");

    for (CLI::App* app : {&run_app, &compare_app}) {
      app->add_option("--out", options_.out, "The result folder (a new one under out/)")->type_name("DIR");
      app->add_option("--shard", options_.shard, "Runs only part I of N, counting from 1; `report` merges the parts")
          ->type_name("I/N");
      app->add_option("--time-limit", options_.time_limit, "The most that one run may take (3600)")
          ->type_name("SECONDS");
      app->add_flag("--dry-run", options_.dry_run, "Lists the runs, and measures nothing");
      add_device(*app);
    }
    add(worker_name, worker, "", {}).group("")->add_option("JOB", options_.input)->required();
  }

  void declare_results() {
    CLI::App& report_app = add("report", report, "Merges results, and rebuilds their report",
                               {"report parts --out merged", "report after --baseline before"});
    report_app.add_option("DIR", options_.folders, "Result folders, or folders that hold them")->required();
    report_app.add_option("--out", options_.out, "Where it goes (one folder's own, or else a new one under out/)")
        ->type_name("DIR");
    report_app
        .add_option("--baseline", options_.baselines,
                    "Shows what changed since these results; a regression exits with 1")
        ->type_name("DIR")
        ->allow_extra_args(false);

    CLI::App& figure_app =
        add("figure", figure, "Lays out a result's pictures for a paper, with insets, errors and times",
            {"figure merged -o figure.pdf",
             "figure merged --technique broadleaf --at 0.5 --inset 200,80,48 -o figure.svg"});
    figure_app.add_option("DIR", options_.input, "A result folder")->required();
    figure_app.add_option("-o,--out", options_.out, "The file to write: .pdf, .svg or .png")
        ->type_name("FILE")
        ->required();
    add_techniques(figure_app, "A technique or a run's name; can be repeated (each default run)");
    figure_app.add_option("--scene", options_.scene, "Which scene (the first)")->type_name("NAME");
    figure_app.add_option("--path", options_.path, "Which path (the first)")->type_name("NAME");
    figure_app.add_option("--at", options_.at, "0 (the default), 0.5 or 1: the first, middle or last frame")
        ->type_name("SHARE");
    figure_app
        .add_option("--inset", options_.insets,
                    "A square to enlarge; can be repeated (two, where the error is greatest)")
        ->type_name("X,Y,SIDE")
        ->allow_extra_args(false);
  }

  void declare_images() {
    CLI::App& render_app = add("render", render, "Draws one frame, or the frames of a video",
                               {"render oak --technique reference -o oak.png",
                                "render fir --trees 200 --technique cells_impostors --at 0.3 --show lod -o levels.png",
                                "render birch --technique full --technique broadleaf --sequence -o frames"});
    add_input(render_app);
    add_techniques(render_app, "A technique, or reference; can be repeated with --sequence")->required();
    render_app.add_flag("--sequence", options_.sequence,
                        "Draws the whole path into a folder, the techniques side by side");
    render_app.add_option("--frames", options_.frames, "How many ticks a sequence has (all)")->type_name("N");
    render_app.add_option("-o,--out", options_.out, "The file to write, or a sequence's folder")
        ->type_name("PNG")
        ->required();
    add_moment(render_app);
    add_view(render_app);
    add_device(render_app);

    CLI::App& diff_app =
        add("diff", diff, "Gives the FLIP and PSNR of two images", {"diff reference.png test.png --json"});
    diff_app.add_option("A", options_.input, "The reference image")->required();
    diff_app.add_option("B", options_.second_input, "The image to test")->required();
    diff_app.add_flag("--json", options_.json, "Prints JSON");
  }

  void declare_viewer(Command view) {
    CLI::App& app =
        add("view", view, "Opens a window that shows techniques side by side",
            {"view birch --trees 200", "view my_tree.glb --technique broadleaf --technique reference --layout wipe"});
    add_input(app);
    app.get_option("INPUT")->description("A scene, model, species or experiment file, or a preset's name");
    add_techniques(app, "A pane's technique, or reference; up to four");
    app.add_option("--layout", options_.layout, "grid, wipe or flip (the last one used)")->type_name("LAYOUT");
    add_moment(app);
    add_view(app);
    app.get_option("--size")->description("The size of each picture (that of its pane)");
    add_device(app);
  }

  void declare_bake() {
    CLI::App& app = add("bake", bake, "Writes a technique's levels as glTF and its atlases as PNG",
                        {"bake my_tree.glb --technique cells_impostors -o baked",
                         "bake willow --height 9 --technique billboard_clouds -o willow"});
    add_input(app);
    add_techniques(app, "The technique")->required()->expected(1);
    add_settings(app);
    app.add_option("-o,--out", options_.out, "A new or empty folder")->type_name("DIR")->required();
  }

  void declare_grow() {
    CLI::App& app = add("grow", grow, "Grows a tree and writes it as glTF",
                        {"grow palm -o palm.glb", "grow bush --seed 3 --set leaf.curl=1 --bend 0.5 -o bush.glb"});
    app.add_option("SPECIES", options_.input, "A preset's name or a species file")->required();
    add_growth(app);
    app.add_option("--set", options_.settings, "Changes a control, or a value such as leaf.curl; can be repeated")
        ->type_name("KEY=V")
        ->allow_extra_args(false);
    app.add_option("--bend", options_.bend, "How far leaf normals turn out of the crown, from 0 (the default) to 1")
        ->type_name("SHARE");
    app.add_option("-o,--out", options_.out, "The file to write")->type_name("GLB")->required();
  }

  void declare_listings() {
    CLI::App& inspect_app =
        add("inspect", inspect, "Says what an input holds", {"inspect my_tree.glb", "inspect oak --grade film --json"});
    add_input(inspect_app);
    inspect_app.add_flag("--json", options_.json, "Prints JSON");
    add("techniques", techniques, "Lists the techniques and their settings", {"techniques", "techniques --json"})
        .add_flag("--json", options_.json, "Prints JSON");
    add("schema", schema, "Prints a JSON Schema for editors", {"schema scene"})
        .add_option("KIND", options_.input, "any (the default), species, scene, path or experiment");
    add("devices", devices, "Lists the GPUs and software drivers", {"devices"});
  }

  void declare_cache() {
    CLI::App& app =
        add("cache", cache, "Shows or clears the cache of trees, bakes and references", {"cache", "cache clear"});
    app.add_option("ACTION", options_.input, "show (the default) or clear");
    app.add_flag("--json", options_.json, "Prints JSON");
    app.footer(
        "ENVIRONMENT:\n  FORESTLOD_CACHE             Its folder (~/.cache/forestlod)\n"
        "  FORESTLOD_CACHE_LIMIT_GB    Past this size, the least recently used entries go (10)\n\n" +
        app.get_footer());
  }

  CLI::App app_;
  Options options_;
  Command command_ = nullptr;
  std::vector<std::string_view> names_;
};

enum class Code { built_in, extended };

int exit_status(int argc, char** argv, const Registry& registry, Command view, Code code) {
  try {
    use_installed_files();
    if (code == Code::extended) count_executable_as_source();
    const int status =
        CommandLine(std::filesystem::path(argv[0]).filename().string(), view).execute(argc, argv, registry);
    // Output that was sent to a full disk fails only here.
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "standard output cannot be written");
    return status;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "forestlod: %s\n", error.what()));
    return dynamic_cast<const InputError*>(&error) != nullptr ? bad_input : 1;
  }
}

}  // namespace

int run_command_line(int argc, char** argv, const Registry& registry, Command view) {
  return exit_status(argc, argv, registry, view, Code::extended);
}

int run_built_in_command_line(int argc, char** argv, Command view) {
  return exit_status(argc, argv, built_in_techniques(), view, Code::built_in);
}

}  // namespace forestlod::cli
