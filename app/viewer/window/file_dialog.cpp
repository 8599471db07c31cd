#include "app/viewer/window/file_dialog.hpp"

#include <algorithm>

#include "app/viewer/window/imgui.hpp"
#include "core/base/files.hpp"

namespace forestlod::viewer {

void FileDialog::ask(FileQuestion question) {
  enter(folder_);
  typed_ = question.name;
  question_ = std::move(question);
}

void FileDialog::enter(const std::filesystem::path& folder) {
  std::error_code error;
  folder_ = weakly_canonical(folder, error);
  entries_ = {{false, ".."}};
  for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
    std::error_code unreadable;
    std::string name = entry.path().filename().string();
    if (!name.starts_with('.')) entries_.push_back({!entry.is_directory(unreadable), std::move(name)});
  }
  std::sort(entries_.begin() + 1, entries_.end());
  problem_ = error ? error.message() : "";
  warned_of_.clear();
  takes_focus_ = true;
}

bool FileDialog::draw_list() {
  std::optional<Entry> clicked;
  ImGui::BeginChild("list", {em(36), em(15)}, ImGuiChildFlags_FrameStyle);
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(entries_.size()));
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) {
      const Entry& entry = entries_[static_cast<size_t>(row)];
      if (selectable(row, entry.name + (entry.is_file ? "" : "/"), entry.name == typed_,
                     ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_NoAutoClosePopups))
        clicked = entry;
    }
  }
  ImGui::EndChild();
  if (!clicked) return false;
  const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (clicked->is_file) typed_ = clicked->name;
  // The second click of a pair would land in the folder that the first has opened.
  if (!clicked->is_file && twice) enter(folder_ / clicked->name);
  return clicked->is_file && twice;
}

void FileDialog::accept() {
  takes_focus_ = true;
  if (typed_.empty()) return;
  std::filesystem::path file = folder_ / typed_;
  std::error_code error;
  if (is_directory(file, error)) {
    typed_ = question_->name;
    return enter(file);
  }
  const std::string extension = lower_extension(question_->name);
  if (!extension.empty() && lower_extension(file) != extension) file += extension;
  if (!extension.empty() && exists(file, error) && std::exchange(warned_of_, file) != file) {
    problem_ = fmt::format("{} exists. Save once more to replace it.", file.filename().string());
    return;
  }
  // What is not a file may be a preset.
  if (extension.empty() && !exists(file, error) && typed_.find_first_of("./") == std::string::npos) file = typed_;
  try {
    question_->answer(file);
    question_.reset();
  } catch (const std::exception& failure) {
    problem_ = failure.what();
  }
}

void FileDialog::draw() {
  if (!question_) return;
  const std::string title = question_->title + "###file";
  if (!ImGui::IsPopupOpen(title.c_str())) ImGui::OpenPopup(title.c_str());
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_AlwaysAutoResize)) return;
  ImGui::PushTextWrapPos(em(36));
  text(folder_.string());
  bool accepted = draw_list();
  if (std::exchange(takes_focus_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(em(36));
  const bool saves = !question_->name.empty();
  accepted |= ImGui::InputTextWithHint(
      "##name", saves ? "A name" : "A scene, model, species, path or experiment, or a preset's name", &typed_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::PushStyleColor(ImGuiCol_Text, notice_colour);
  if (!problem_.empty()) text(problem_);
  ImGui::PopStyleColor();
  ImGui::PopTextWrapPos();
  accepted |= lit_button(saves ? "Save" : "Open", true);
  ImGui::SameLine();
  if (ImGui::Button("Cancel") || ImGui::IsKeyPressed(ImGuiKey_Escape)) {
    question_.reset();
  } else if (accepted) {
    accept();
  }
  if (!question_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace forestlod::viewer
