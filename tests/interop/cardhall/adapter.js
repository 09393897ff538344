// The rules of Cardhall that look inside a card's name, or at more than one list.
const { serve } = require("foulplay-adapter");

const suit = (card) => card[1];

serve({
  named: {
    followsSuit: ({ card }, view) => {
      const [lead] = view.table.round.trick;
      return !lead || suit(card) === suit(lead.card) || !view.hand.some((held) => suit(held) === suit(lead.card));
    },
    ownIds: ({ views }) => {
      const ids = views.flatMap((view) => Object.keys(view.card));
      return new Set(ids).size === ids.length;
    },
  },
});
