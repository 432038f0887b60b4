/**
 * Every position here is an offset from the eye, along the world's axes. three.js works out `modelViewMatrix` in 64
 * bits, so no shader sees a large coordinate, and nothing jitters.
 */

const AIR = /* glsl */ `
  uniform vec3 sun;
  uniform vec3 eyeUp;
  uniform float eyeHeight;
  // One over a whole body's radius; 0 on a plane.
  uniform float curvature;
  // The optical depth of all the air overhead at height 0, and the height over which it thins by e.
  uniform float airDepth;
  uniform float airHeight;
  uniform vec3 zenith;
  uniform vec3 horizon;

  vec3 upAt(vec3 offset) {
    return normalize(eyeUp * (1.0 + curvature * eyeHeight) + curvature * offset);
  }

  float daylight(vec3 up) {
    return smoothstep(-0.2, 0.25, dot(up, sun));
  }

  vec3 glow(vec3 ray) {
    return horizon * (1.0 + 0.6 * pow(max(dot(ray, sun), 0.0), 8.0));
  }

  vec3 hazed(vec3 colour, vec3 offset) {
    if (airDepth == 0.0) return colour;
    float reach = length(offset);
    vec3 up = upAt(offset);
    float rise = clamp(dot(up, -offset) / airHeight, 0.01, 1e4);
    float depth = airDepth * reach / airHeight * (1.0 - exp(-rise)) / rise;
    return mix(glow(offset / reach) * daylight(up), colour, exp(-min(depth, 25.0 * airDepth)));
  }

  // Schlick's (1994) reflectance of water, with the sun's glint spread as waves spread it.
  vec3 glossed(vec3 colour, vec3 up, vec3 toEye, float sunlit) {
    float mirrored = 0.02 + 0.55 * pow(1.0 - clamp(dot(up, toEye), 0.0, 1.0), 5.0);
    float glint = 0.12 * pow(max(dot(up, normalize(sun + toEye)), 0.0), 140.0);
    return mix(colour, mix(zenith, horizon, 0.6) * daylight(up), mirrored) + sunlit * glint * vec3(1.0, 0.93, 0.8);
  }

  vec4 developed(vec3 light) {
    vec3 level = light * inversesqrt(1.0 + 0.9 * light * light);
    float grain = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))) - 0.5;
    return vec4(pow(max(level, 0.0), vec3(1.0 / 2.2)) + grain / 255.0, 1.0);
  }
`;

const LIGHT = /* glsl */ `
  ${AIR}
  uniform float exposure;
  uniform float ambient;
  uniform vec3 sunColour;
  uniform vec3 shadeColour;

  vec3 lit(vec3 albedo, vec3 normal, vec3 up, vec3 toEye, float sunlit) {
    float incidence = max(dot(normal, sun), 0.0);
    // Without air, part Lommel-Seeliger, which keeps regolith bright toward a body's limb.
    float lunar = airDepth == 0.0 ? 0.5 * smoothstep(-0.3, 1.0, dot(sun, toEye)) : 0.0;
    float direct = incidence * mix(1.0, 2.0 / (incidence + max(dot(normal, toEye), 0.0) + 0.4), lunar);
    // From overhead, and off the sunlit slopes opposite, so that shadows keep their relief.
    float indirect = max(0.2, 0.35 + 0.65 * dot(normal, up) - 0.6 * dot(normal, sun - up * dot(sun, up)));
    return exposure * albedo * (sunColour * direct * sunlit + shadeColour * ambient * indirect * (0.15 + 0.85 * daylight(up)));
  }
`;

const SHADOWS = /* glsl */ `
  uniform highp sampler2DShadow nearShadows;
  uniform highp sampler2DShadow farShadows;
  uniform mat4 toShadows[2];
  // The side of a texel of each, in metres, and as a share of the map.
  uniform vec3 shadowTexels;

  float filtered(highp sampler2DShadow map, vec3 at) {
    vec3 a = vec3(0.9, 0.35, 0.0) * shadowTexels.z;
    vec3 b = vec3(-0.35, 0.9, 0.0) * shadowTexels.z;
    return 0.25 * (texture(map, at + a) + texture(map, at - a) + texture(map, at + b) + texture(map, at - b));
  }

  // 1 at a map's edge and beyond, and 0 well within it.
  float outside(vec3 at) {
    vec3 off = abs(at - 0.5);
    return smoothstep(0.43, 0.5, max(off.x, max(off.y, off.z)));
  }

  // The point is lifted off the surface, or the mesh's facets would shade the finer relief that is drawn on them.
  float sunlitAt(vec3 offset, vec3 normal, float lift) {
    vec3 near = (toShadows[0] * vec4(offset + normal * (lift + 1.6 * shadowTexels.x) + sun * lift, 1.0)).xyz;
    float share = outside(near);
    float sunlit = share < 1.0 ? filtered(nearShadows, near) : 1.0;
    if (share == 0.0 || shadowTexels.y == 0.0) return mix(sunlit, 1.0, share);
    vec3 far = (toShadows[1] * vec4(offset + normal * (lift + 1.6 * shadowTexels.y) + sun * lift, 1.0)).xyz;
    return mix(sunlit, mix(filtered(farShadows, far), 1.0, outside(far)), share);
  }
`;

const DRAPE = /* glsl */ `
  uniform sampler2D drape;
  uniform vec4 toDrape;

  // The relief shows through, but no shadow hides the tint.
  vec4 draped(vec4 pixel, vec3 offset) {
    vec2 at = toDrape.xy * offset.xy + toDrape.zw;
    if (min(at.x, at.y) <= 0.0 || max(at.x, at.y) >= 1.0) return pixel;
    vec4 tint = textureLod(drape, at, 0.0);
    return vec4(mix(pixel.rgb, tint.rgb * (0.65 + 0.6 * pixel.g), tint.a), 1.0);
  }
`;

const PLACED = /* glsl */ `
  varying vec3 offset;

  void place(vec4 local) {
    vec4 seen = modelViewMatrix * local;
    offset = seen.xyz * mat3(viewMatrix);
    gl_Position = projectionMatrix * seen;
  }
`;

export const GROUND = {
  vertexShader: /* glsl */ `
    ${PLACED}
    uniform float cells;
    varying vec2 texel;

    void main() {
      texel = (uv * cells + 0.5) / (cells + 1.0);
      place(vec4(position, 1.0));
    }
  `,
  fragmentShader: /* glsl */ `
    ${LIGHT}
    ${SHADOWS}
    ${DRAPE}
    uniform sampler2D normals;
    uniform sampler2D colours;
    uniform float lift;
    varying vec3 offset;
    varying vec2 texel;

    void main() {
      vec4 colour = texture(colours, texel);
      vec3 normal = normalize(2.0 * texture(normals, texel).xyz - 1.0);
      vec3 up = upAt(offset);
      vec3 toEye = -normalize(offset);
      float sunlit = sunlitAt(offset, normal, lift);
      // Light spreads under water, so shadows on it are faint.
      vec3 light = lit(colour.rgb, normal, up, toEye, mix(sunlit, 1.0, 0.6 * colour.a));
      if (colour.a > 0.0) light = mix(light, glossed(light, up, toEye, sunlit), colour.a);
      gl_FragColor = draped(developed(hazed(light, offset)), offset);
    }
  `,
};

export const ROCK = {
  vertexShader: /* glsl */ `
    ${PLACED}
    varying vec3 albedo;
    varying vec3 rounded;

    void main() {
      albedo = instanceColor;
      rounded = transpose(inverse(mat3(instanceMatrix))) * normal;
      place(instanceMatrix * vec4(position, 1.0));
    }
  `,
  fragmentShader: /* glsl */ `
    ${LIGHT}
    ${SHADOWS}
    ${DRAPE}
    varying vec3 offset;
    varying vec3 albedo;
    varying vec3 rounded;

    void main() {
      vec3 facet = normalize(cross(dFdx(offset), dFdy(offset)));
      vec3 smoothed = normalize(rounded);
      // Smooth across a face, and sharp at a fracture's edge.
      vec3 normal = normalize(mix(facet, smoothed, 0.3 + 0.55 * smoothstep(0.85, 0.98, dot(facet, smoothed))));
      vec3 light = lit(albedo, normal, upAt(offset), -normalize(offset), sunlitAt(offset, facet, 0.001 * length(offset)));
      gl_FragColor = draped(developed(hazed(light, offset)), offset);
    }
  `,
};

export const SKY = {
  vertexShader: /* glsl */ `
    varying vec3 toward;

    void main() {
      toward = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0) * mat3(viewMatrix);
      gl_Position = vec4(position.xy, 1.0, 1.0);
    }
  `,
  fragmentShader: /* glsl */ `
    ${LIGHT}
    // Black if there is none beyond the ground.
    uniform vec3 sea;
    varying vec3 toward;

    const vec3 SPACE = vec3(0.0022, 0.0026, 0.0036);
    const vec3 BACKDROP = vec3(0.006, 0.007, 0.009);

    vec3 overPlane(vec3 ray) {
      vec3 sky = airDepth == 0.0 ? SPACE : mix(zenith, glow(ray), exp(-5.0 * max(ray.z, 0.0))) * daylight(eyeUp);
      if (ray.z >= 0.0) return sky;
      if (sea.b == 0.0) return mix(sky, BACKDROP, smoothstep(0.0, 0.3, sqrt(-ray.z) - 0.25));
      vec3 water = glossed(lit(sea, eyeUp, eyeUp, -ray, 1.0), eyeUp, -ray, 1.0);
      return mix(sky, hazed(water, ray * max(eyeHeight, 1.0) / -ray.z), smoothstep(0.0, 0.03, -ray.z));
    }

    // The air is thickest where the ray passes lowest.
    vec3 overGlobe(vec3 ray) {
      if (airDepth == 0.0) return SPACE;
      float rise = dot(ray, eyeUp);
      float radius = 1.0 / curvature + eyeHeight;
      float lowest = rise > 0.0 ? eyeHeight : eyeHeight - radius * rise * rise / (1.0 + sqrt(1.0 - rise * rise));
      float depth = exp(-max(lowest, 0.0) / airHeight) / (0.22 * max(rise, 0.0) + 0.03);
      vec3 colour = mix(zenith, glow(ray), smoothstep(4.0, 30.0, depth));
      return mix(colour * daylight(upAt(ray * radius * max(-rise, 0.0))), SPACE, exp(-0.4 * depth));
    }

    void main() {
      vec3 ray = normalize(toward);
      vec3 disc = 8.0 * sunColour * (1.0 - smoothstep(0.004, 0.007, length(ray - sun)));
      gl_FragColor = developed(disc + (curvature == 0.0 ? overPlane(ray) : overGlobe(ray)));
    }
  `,
};
