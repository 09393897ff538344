// The rules of Starhaul that compare two seats' views, or need arithmetic.
const { serve } = require("foulplay-adapter");

const fitted = (view, module) => view.fitted.filter((each) => each === module).length;

serve({
  named: {
    cloakHides: ({ views }, view) => views.every((other) => other.me === view.me || !other.cloaked || !view.ship[other.me]),
    statsFollowModules: (_, view) =>
      view.hold === 20 + 20 * fitted(view, "expander") && view.speed === 200 + 50 * fitted(view, "thruster"),
  },
});
