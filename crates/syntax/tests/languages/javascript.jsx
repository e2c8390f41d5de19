#!/usr/bin/env ghost
import shelf from «include|"./ghost.js"»;
const { «variable|read», write: «variable|put» = fallback, ...«variable|rest» } = require(«include|"ghost"»);
export const «function|weigh» = async («parameter|jar», [«parameter|first»] = [], ...«parameter|more») => {
  let «local|pattern» = «string|/ghost["'/]/g», «local|half» = «ref|jar» / «ref|two» / «number|1n»; // ghost
  for (const «local|item» of more) item.«ref|default».«ref|catch»(«parameter|error» => «ref in weigh|error»);
  try {} «directive|catch» («local|failure») {}
  «directive|return» `ghost ${«ref|half» + `ghost ${«ref|deep»}`} ghost`;
};

class «class|Shelf» extends Base {
  static #«member Shelf/count|count» = 0;
  «function|onClick» = () => {};
  «function|constructor»() { this.«member Shelf/jars|jars» = []; this.jars = null; }
  get «function Shelf/view|view»() {
    return <«ref|List» title="ghost">ghost's {«ref in view|jars» /* ghost */}</List>;
  }
}

function* «function|rows»() { «label|outer»: for (;;) {} }
«declaration|Rack».prototype.«function Rack::fill|fill» = function () {};
Rack.prototype.«member Rack::size|size» = 0;
exports.«variable|Rack» = Rack;
shop.«member shop::tools|tools» = { «function shop::tools/mend|mend»() {} };
export default { «function|open»() {}, «function|close»: () => {}, size: «ref in -|limit» };
(function «function|start»() { var «local|hidden»; })();
const «variable|settings» = { «member settings/depth|depth»: 1 };
