#pragma once

#include <imgui.h>

namespace limpid::editor {

/// Signs are Okabe and Ito's blue and vermilion, which colour-blind readers can tell apart.
struct Palette {
  ImU32 ground, panel, line, control, text, faint;
  ImU32 accent, on_accent, raising, lowering, neutral;
  ImU32 column_fill, inner_fill, answer_fill;
  /// Behind what is selected, and behind what has to do with it.
  ImU32 picked, lit;
};

/// Of the theme that was applied last.
[[nodiscard]] const Palette& palette();

[[nodiscard]] inline ImVec4 to_vector(ImU32 colour) { return ImGui::ColorConvertU32ToFloat4(colour); }
[[nodiscard]] ImU32 faded(ImU32 colour, float opacity);

enum class Face { plain, bold, mono };

[[nodiscard]] ImFont* font(Face face);

/// Sets the face for as long as it lives; `size` is against the usual.
class InFace {
 public:
  explicit InFace(Face face, float size = 1);
  ~InFace() { ImGui::PopFont(); }
  InFace(const InFace&) = delete;
  InFace& operator=(const InFace&) = delete;
};

/// A length in heights of the usual font.
[[nodiscard]] float em(float count = 1);

/// Throws Error if they are not installed.
void load_fonts();
void apply_theme(bool is_dark, float scale);

}  // namespace limpid::editor
