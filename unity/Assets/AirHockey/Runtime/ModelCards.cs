using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    static class ModelCards
    {
        public static ModelCard Read(TextAsset file)
        {
            var card = JsonUtility.FromJson<ModelCard>(file.text);
            if (card == null || card.format < 1 || card.format > ModelCard.Format)
                throw new UserError($"{file.name}.json has another format. Run `airhockey unity model` again.");
            return card;
        }
    }
}
