#pragma once

#include <embree4/rtcore.h>

#include <memory>
#include <stdexcept>

#include "core/tree/prototype.hpp"

namespace forestlod {

struct EmbreeRelease {
  void operator()(RTCDevice device) const { rtcReleaseDevice(device); }
  void operator()(RTCScene scene) const { rtcReleaseScene(scene); }
};

using DeviceHandle = std::unique_ptr<RTCDeviceTy, EmbreeRelease>;
using SceneHandle = std::unique_ptr<RTCSceneTy, EmbreeRelease>;

inline DeviceHandle new_device() { return DeviceHandle(rtcNewDevice(nullptr)); }
inline SceneHandle new_scene(RTCDevice device) { return SceneHandle(rtcNewScene(device)); }

inline void throw_if_failed(RTCDevice device) {
  if (const RTCError error = rtcGetDeviceError(device); error != RTC_ERROR_NONE) {
    throw std::runtime_error(std::string("Embree could not build the scene: ") + rtcGetErrorString(error));
  }
}

/// Commits `geometry`, and gives it to `scene`.
inline void attach(RTCScene scene, RTCGeometry geometry) {
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcReleaseGeometry(geometry);
}

template <class T>
T* new_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format, size_t count) {
  void* values = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof(T), count);
  if (values == nullptr) throw std::bad_alloc();
  return static_cast<T*>(values);
}

/// It shares `indices`, and `mesh`'s positions or else the `moved` ones, which need a float of room after them.
inline RTCGeometry new_triangles(RTCDevice device, const Mesh& mesh, std::span<const uint32_t> indices,
                                 std::span<const glm::vec3> moved = {}) {
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                             moved.empty() ? &mesh.vertices.front().position : moved.data(), 0,
                             moved.empty() ? sizeof(Vertex) : sizeof(glm::vec3), mesh.vertices.size());
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices.data(), 0,
                             3 * sizeof(uint32_t), indices.size() / 3);
  return geometry;
}

inline void set_ray(RTCRay16& rays, size_t i, glm::vec3 origin, glm::vec3 direction, float near, unsigned mask) {
  rays.org_x[i] = origin.x;
  rays.org_y[i] = origin.y;
  rays.org_z[i] = origin.z;
  rays.dir_x[i] = direction.x;
  rays.dir_y[i] = direction.y;
  rays.dir_z[i] = direction.z;
  rays.tnear[i] = near;
  rays.tfar[i] = std::numeric_limits<float>::infinity();
  rays.mask[i] = mask;
}

}  // namespace forestlod
