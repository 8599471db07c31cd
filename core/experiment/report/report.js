// The pictures of each comparison: a wipe between any two, and a grid of the default runs.
"use strict";
const { galleries, ramps } = JSON.parse(document.getElementById("pictures").textContent);
const images = new Map();

function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

// The reference has only colour, and stands in as that under the other views.
function addressOf(picture, view) {
  return picture.views[view] ?? picture.views.colour;
}

// Gives null for a picture that is linked and missing.
function load(address) {
  if (!images.has(address)) {
    images.set(address, new Promise((resolve) => {
      const image = Object.assign(new Image(), { onload: () => resolve(image), onerror: () => resolve(null), src: address });
    }));
  }
  return images.get(address);
}

// Draws the part of `box` that is right of `from`, a share of its width.
function paint(canvas, image, [x, y, width, height], from = 0) {
  const start = Math.round(from * width);
  const context = canvas.getContext("2d");
  context.clearRect(start, 0, width, height);
  if (image && start < width) context.drawImage(image, x + start, y, width - start, height, start, 0, width - start, height);
}

function caption(picture, view, image) {
  if (!image) return "The page holds too many pictures to embed this one; it needs images/ beside it";
  return picture.views[view] ? picture.caption : `${picture.caption}; shown in colour`;
}

function showRamp(place, view) {
  const swatch = (background) => {
    const box = element("i");
    box.style.background = background;
    return box;
  };
  const heat = swatch(`linear-gradient(to right, ${ramps.heat})`);
  heat.className = "long";
  place.replaceChildren(...{
    colour: [],
    error: ["FLIP 0", heat, "1"],
    overdraw: ["0 fragments", heat, "64 or more, on a logarithmic scale"],
    lod: ["Level", ...ramps.levels.flatMap((colour, level) => [swatch(colour), `${level}`]), ", with wood darker"],
  }[view]);
}

function setUp(gallery, shots) {
  const form = gallery.querySelector("form").elements;
  const wipe = gallery.querySelector(".wipe canvas");
  const slider = gallery.querySelector(".wipe input");
  const shot = () => shots[form.shot.selectedIndex];
  const box = () => (form.crop.checked ? shot().trees : shot().frame);
  const fit = (canvas) => Object.assign(canvas, { width: box()[2], height: box()[3] });
  let latest = 0;

  async function drawWipe() {
    const mine = ++latest;
    const view = form.view.value;
    const sides = [form.left, form.right].map((side) => shot().pictures[side.selectedIndex]);
    const loaded = await Promise.all(sides.map((picture) => load(addressOf(picture, view))));
    if (mine !== latest) return;
    paint(fit(wipe), loaded[0], box());
    paint(wipe, loaded[1], box(), slider.value / 100);
    const holder = wipe.closest(".wipe").style;
    holder.setProperty("--at", `${slider.value}%`);
    holder.setProperty("--aspect", wipe.width / wipe.height);
    gallery.querySelectorAll(".wipe span").forEach((label, side) => {
      label.textContent = `${sides[side].name}: ${caption(sides[side], view, loaded[side])}`;
    });
  }

  function drawAll() {
    const view = form.view.value;
    const area = box();
    showRamp(gallery.querySelector(".ramp"), view);
    drawWipe();
    gallery.querySelector(".pictures").replaceChildren(...shot().pictures.filter((picture) => picture.leading).map((picture) => {
      const [figure, canvas, words] = [element("figure"), fit(element("canvas")), element("figcaption")];
      figure.append(canvas, words);
      load(addressOf(picture, view)).then((image) => {
        paint(canvas, image, area);
        words.append(element("b", picture.name), element("br"), caption(picture, view, image));
      });
      return figure;
    }));
  }

  function listPictures() {
    [form.left, form.right].forEach((side, index) => {
      const chosen = side.value;
      const names = shot().pictures.map((picture) => picture.name);
      side.replaceChildren(...names.map((name) => new Option(name, name)));
      side.selectedIndex = names.includes(chosen) ? names.indexOf(chosen) : Math.min(index, names.length - 1);
    });
  }

  function drag(event) {
    if (event.buttons !== 1) return;
    slider.value = (100 * event.offsetX) / wipe.clientWidth;
    drawWipe();
  }

  form.shot.append(...shots.map((each) => new Option(each.title)));
  form.shot.addEventListener("change", listPictures);
  gallery.querySelector("form").addEventListener("change", drawAll);
  slider.addEventListener("input", drawWipe);
  wipe.addEventListener("pointerdown", drag);
  wipe.addEventListener("pointermove", drag);
  gallery.hidden = false;
  listPictures();
  drawAll();
}

document.querySelectorAll(".gallery").forEach((gallery, index) => {
  if (galleries[index].length > 0) setUp(gallery, galleries[index]);
});
