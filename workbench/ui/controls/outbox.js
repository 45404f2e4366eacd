// Events go to the server numbered, and again with each later one until it says that it has them.
function outbox({ parentElement, data, setStateValue }) {
  const box = (parentElement.outbox ??= { sender: Math.random().toString(36), count: 0, waiting: [] });
  box.waiting = box.waiting.filter(({ number }) => number > (data.handled[box.sender] ?? 0));
  const post = () => setStateValue("outbox", { sender: box.sender, session: data.session, waiting: box.waiting });
  box.send = (event) => {
    box.waiting = [...box.waiting, { number: ++box.count, event }];
    post();
  };
  // A server that has started again has not heard what was sent while it was away.
  if (box.session !== data.session && box.waiting.length) setTimeout(post);
  box.session = data.session;
  return box;
}
