export default function (component) {
  const root = component.parentElement.querySelector("section");
  const letters = outbox(component);
  root.viewer ??= mountViewer(root);
  root.viewer.draw(component.data, letters.send);
}
