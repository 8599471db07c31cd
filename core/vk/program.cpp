#include "core/vk/program.hpp"

#include <shaderc/shaderc.hpp>

#include "core/base/error.hpp"
#include "core/render/packed_mesh.hpp"
#include "core/vk/targets.hpp"

namespace forestlod::vk {
namespace {

std::vector<uint32_t> compile(const std::string& text, shaderc_shader_kind kind) {
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_3);
  // With no compiler alive, glslang drops its tables of built-in functions, which take longer to make than a shader.
  static const shaderc::Compiler compiler;
  const auto result = compiler.CompileGlslToSpv(text, kind, "shader", options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    throw std::runtime_error("a Vulkan shader failed to build: " + result.GetErrorMessage());
  }
  return {result.begin(), result.end()};
}

struct Module {
  Module(const Device& device, const std::string& text, shaderc_shader_kind kind, VkShaderStageFlagBits stage) {
    const auto code = device.cache().get("shaders", digest_of(text, kind), [&] { return compile(text, kind); });
    module = create(
        device.handle(), vkCreateShaderModule, vkDestroyShaderModule,
        {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size() * 4, .pCode = code.data()});
    info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage,
            .module = module.get(),
            .pName = "main"};
  }

  Owned<VkShaderModule> module;
  VkPipelineShaderStageCreateInfo info{};
};

struct VertexState {
  explicit VertexState(VertexInput input) {
    // In the order of AttributeFormat.
    constexpr std::array formats{VK_FORMAT_R32G32_SFLOAT,      VK_FORMAT_R32G32B32_SFLOAT, VK_FORMAT_R8G8B8A8_SNORM,
                                 VK_FORMAT_R8G8B8A8_UNORM,     VK_FORMAT_R32_UINT,         VK_FORMAT_R32G32B32A32_UINT,
                                 VK_FORMAT_R16G16B16A16_SFLOAT};
    for (const auto [location, buffer, format, offset] : attributes_of(input)) {
      attributes.push_back({location, buffer, formats.at(static_cast<size_t>(format)), offset});
      if (!buffers.empty() && buffers.back().binding == buffer) continue;
      const VkVertexInputRate rate = buffer == 1 ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX;
      buffers.push_back({buffer, vertex_buffer_strides.at(buffer), rate});
    }
    info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = static_cast<uint32_t>(buffers.size()),
            .pVertexBindingDescriptions = buffers.data(),
            .vertexAttributeDescriptionCount = static_cast<uint32_t>(attributes.size()),
            .pVertexAttributeDescriptions = attributes.data()};
  }

  std::vector<VkVertexInputBindingDescription> buffers;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPipelineVertexInputStateCreateInfo info{};
};

Owned<VkPipeline> own(const Device& device, VkPipeline pipeline) {
  return {pipeline, [handle = device.handle()](VkPipeline owned) { vkDestroyPipeline(handle, owned, nullptr); }};
}

Owned<VkPipeline> make_raster_pipeline(const Device& device, const ProgramSpec& spec, bool mesh_shader,
                                       const PassSetup& pass) {
  const Module geometry(device, spec.geometry_text(pass), mesh_shader ? shaderc_mesh_shader : shaderc_vertex_shader,
                        mesh_shader ? VK_SHADER_STAGE_MESH_BIT_EXT : VK_SHADER_STAGE_VERTEX_BIT);
  const Module fragment(device, spec.fragment_text(pass), shaderc_fragment_shader, VK_SHADER_STAGE_FRAGMENT_BIT);
  const std::array stages{geometry.info, fragment.info};
  const VertexState vertices(spec.input_with(pass.features));
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const bool cascade = pass.stage == Stage::cascade;
  const bool resolve = pass.stage == Stage::resolve;
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .depthClampEnable = cascade,
      .depthBiasEnable = cascade,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = static_cast<VkSampleCountFlagBits>(resolve ? 1 : pass.samples)};
  const bool after_depth = pass.kind == PassKind::lit_after_depth;
  const VkPipelineDepthStencilStateCreateInfo depth{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
      .depthTestEnable = VK_TRUE,
      .depthWriteEnable = !after_depth,
      .depthCompareOp = after_depth ? VK_COMPARE_OP_EQUAL : VK_COMPARE_OP_GREATER_OR_EQUAL};
  const VkPipelineColorBlendAttachmentState writes{.colorWriteMask = pass.kind == PassKind::depth_only ? 0U : 0xfU};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = cascade ? 0U : 1U,
                                                  .pAttachments = &writes};
  const std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_DEPTH_BIAS};
  const VkPipelineDynamicStateCreateInfo dynamic{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                 .dynamicStateCount = dynamic_states.size(),
                                                 .pDynamicStates = dynamic_states.data()};
  const VkFormat colour_format = format_of(pass.survey ? TargetFormat::survey : TargetFormat::picture);
  const VkPipelineRenderingCreateInfo targets{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
      .colorAttachmentCount = blend.attachmentCount,
      .pColorAttachmentFormats = &colour_format,
      .depthAttachmentFormat = resolve ? VK_FORMAT_UNDEFINED : format_of(TargetFormat::depth)};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &targets,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = mesh_shader ? nullptr : &vertices.info,
                                          .pInputAssemblyState = mesh_shader ? nullptr : &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = device.layout()};
  VkPipeline pipeline{};
  check(vkCreateGraphicsPipelines(device.handle(), nullptr, 1, &info, nullptr, &pipeline));
  return own(device, pipeline);
}

}  // namespace

Owned<VkPipeline> make_compute_pipeline(const Device& device, const std::string& text) {
  const Module stage(device, text, shaderc_compute_shader, VK_SHADER_STAGE_COMPUTE_BIT);
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = stage.info, .layout = device.layout()};
  VkPipeline pipeline{};
  check(vkCreateComputePipelines(device.handle(), nullptr, 1, &info, nullptr, &pipeline));
  return own(device, pipeline);
}

Program::Program(const Device& device, ProgramSpec spec) : device_(device), spec_(std::move(spec)) {
  if (mesh_shader() && !device.info().mesh_shaders) {
    throw Unsupported(device.info().name + " has no mesh shaders (VK_EXT_mesh_shader, with its queries)");
  }
}

VkPipeline Program::variant(const PassSetup& pass) {
  Owned<VkPipeline>& pipeline = variants_[pass];
  if (!pipeline) pipeline = make_raster_pipeline(device_, spec_, mesh_shader(), pass);
  return pipeline.get();
}

}  // namespace forestlod::vk
