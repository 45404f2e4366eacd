// Events go to the server numbered, and again with each later one until it says that it has them.
function outbox({ parentElement, data, setStateValue }) {
  const box = (parentElement.outbox ??= { sender: Math.random().toString(36), count: 0, posts: 0, waiting: [] });
  box.waiting = box.waiting.filter(({ number }) => number > (data.handled[box.sender] ?? 0));
  box.post = () => setStateValue("outbox", { sender: box.sender, posts: ++box.posts, waiting: box.waiting });
  box.send = (event) => {
    box.waiting = [...box.waiting, { number: ++box.count, event }];
    box.post();
  };
  return box;
}
