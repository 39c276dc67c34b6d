"""Invented sentences of a tutor, from which `Asides` learns. Both kinds have the same subjects."""

ASIDES = """\
Imagine a village with only one baker.
Imagine that you are standing on a beach as the tide comes in.
Suppose a farmer has ten sacks of wheat and nobody wants to buy them.
Suppose we have five songs with lengths of 3, 4, 4, 6 and 8 minutes.
Let's say you run a small café and the price of milk doubles.
Let's take a simple example with three towns on one river.
Say your friend Maya borrows twenty pounds from you.
Picture a crowded market on a Saturday morning.
Consider a shop that sells umbrellas on a rainy day.
Here's a made-up example to show the idea.
Pretend for a moment that the orchestra has lost its conductor.
Tom wants a new bicycle, but he has saved only half of the money.
Anna decides to bake a cake for her neighbour instead of going to the cinema.
A student named Leo has to choose between two summer jobs.
In our example, the baker would raise his price the next morning.
In this scenario, you would probably wait for the sale.
If you had three eggs and the recipe needed six, you would halve everything.
Think of inflation as a slow leak in a tyre.
Think of a chord like a sandwich with three layers.
Think about a river delta as the fingers of a hand.
You can think of the central bank as the thermostat of a house.
A glacier is like a very slow conveyor belt.
Yeast works a bit like a tiny pump blowing up balloons.
The bass line is like the foundation of a house, holding everything up.
It's like a queue at a ticket office, where the first to come is served first.
Just as a sponge soaks up water, a wetland soaks up a flood.
Just like a traffic warden waves some cars through, a tariff lets only some goods in.
In this analogy, the guests are the notes and the host is the key.
The oven is the stage, and the ingredients are the actors.
Similarly, your piggy bank fills up when you spend less than you get.
Calculate the interest on a loan of 500 pounds over three years.
Find the distance between the two towns on the map.
Work out how much flour is needed for twelve people.
Explain in your own words why rivers meander.
Describe two ways in which a sauce can be thickened.
Write a short melody that uses only five notes.
Write a recipe that takes a list of ingredients and serves four.
Name three causes of inflation.
List the notes of the scale of D major.
Compare the climates of the coast and the interior.
Given the prices 2, 5, 7 and 9, determine which is nearest to the average.
Create a table of the exports of each country, and then print the largest.
Exercise 2: Draw a supply curve and mark the point where it meets demand.
Problem 1: A map has a scale of 1 to 50,000.
Now try one yourself.
Tell me what you think happens next.
Give it a go, and I will check your answer.
Try to recall the definition before you look at the page.
Start by rereading the section on tides, and then test yourself.
Make flashcards for the key terms and review them tonight.
Focus on the main ideas first, and leave the details for later.
Review your notes on harmony and practise with a few past questions.
Break the topic into small parts and take short breaks.
Get a good night's sleep before the exam.
You should revise the chapter on trade first.
You might find it helpful to draw a diagram.
It would be a good idea to go over the worked examples again.
I suggest that you practise a little every day.
Ask your teacher if anything is still unclear.
Don't worry, many students find this confusing at first.
Well done, that is exactly right.
Good effort, you are nearly there.
You've got this, so keep going!
That's a great question.
It's okay to make mistakes, because that is how we learn.
Good luck with your exam tomorrow!
I'm sorry to hear that you are struggling with this.
Not quite, but you are on the right track.
Let me know if you would like another example.
I hope that this makes it clearer.
Let's go through it step by step.
Here are three problems for you to practise.
Sure, I can help you with that.
Your paragraph makes a clear point, but it needs evidence.
Your first sentence mixes up weather and climate.
Your answer is partly correct, though it leaves out the second reason.
You have described the melody well, but you say nothing about rhythm.
You wrote that prices always fall, which is too strong.
The second sentence of your essay could be more precise.
Consider adding an example to support your argument.
To improve it, define the term before you use it.
This is a good start, but the wording is a little vague.
Your mistake is in the second step, where you divided by the wrong number.
First we add up the four prices, and then we divide by four.
So your total comes to 36 pounds.
That leaves us with 3 cups of flour out of 5.
""".splitlines()

CLAIMS = """\
A village market sets its prices by supply and demand.
The tide comes in twice a day because of the pull of the moon.
A farmer who cannot sell his wheat must lower its price.
Most popular songs last between three and five minutes.
When the price of milk rises, the demand for it falls.
Towns grew up along rivers, since water was the cheapest way to carry goods.
A loan is a sum of money that must be repaid with interest.
The conductor sets the tempo and keeps the orchestra together.
Inflation is a general rise in prices over time.
A chord is three or more notes that sound together.
A delta forms where a river drops its sediment at the sea.
The central bank raises interest rates to slow the economy.
Glaciers move downhill under their own weight.
Yeast turns sugar into carbon dioxide, which makes the dough rise.
The bass line gives the harmony its foundation.
Wetlands absorb flood water and release it slowly.
A tariff is a tax on imported goods.
Grains like wheat and barley grow best in temperate climates.
Instruments like the oboe and the bassoon have a double reed.
Like butter, lard is solid at room temperature.
Unlike a major scale, a minor scale has a flattened third.
An example of a natural monopoly is the water supply.
The Nile is an example of a river that flows north.
Examples include cheese, yoghurt and sour cream.
Smith argues that people who pursue their own interest also serve the public.
Keynes believed that governments should spend more in a slump.
Bach wrote the six suites for the cello around 1720.
He thinks that we cannot know what a thing is worth until it is sold.
They argue that free trade makes everyone better off in the end.
The author prefers the median price because it is less affected by a few mansions.
The book describes three kinds of rock and how each is formed.
The chapter discusses several objections to this theory.
If we print more money, each coin buys less.
We should not judge a policy by its intentions alone.
Our sense of taste depends largely on smell.
We hear two notes an octave apart as the same note.
When you heat sugar, it melts and then turns brown.
If you double the length of a string, its pitch falls by an octave.
You cannot whip cream that has too little fat.
This allows the flavours to develop more fully.
This process leads to the formation of an oxbow lake.
This approach is more efficient and avoids the problem of waste.
These features are essential for the stability of the currency.
It is used to measure the steepness of a slope.
It is important because it determines how much rain reaches the ground.
There are two main types of volcano.
The difference between weather and climate lies in the length of time.
Weather changes from day to day, while climate is the average over many years.
Both methods cook food with dry heat.
Baking and roasting differ in the kind of food that is cooked.
Interest is calculated by multiplying the loan by the rate.
The distance is found by measuring the line and applying the scale.
The scale of D major has two sharps.
The recipe takes a list of ingredients and gives the quantity of each.
A sauce can be thickened with flour, with egg yolk or by reduction.
Rivers meander because the water erodes the outer bank.
Supply: the amount of a good that sellers offer at each price.
Tempo: the speed at which a piece is played.
Erosion by wind, which shapes the dunes of a desert.
The problem of predicting demand, as tastes often change.
Limits trade in order to protect local industry.
Kneading develops the gluten in the dough.
Salt does not make water boil sooner.
Deserts are not always hot.
Only the treasury has the authority to issue coins.
The committee should meet once a month and review its progress.
A cook must wash her hands after touching raw meat.
Without trust, nobody would accept paper money.
By saving more, households reduce the demand for goods.
In a fugue, each voice enters in turn with the same theme.
During a recession, firms hire fewer workers.
The correct answer is the second option, the trade winds.
The statement that all deserts are sandy is incorrect.
Everest is 8,849 metres high.
About 70% of the surface of the earth is covered by water.
A piano has 88 keys, of which 52 are white.
People tend to value what they own more than what they do not.
Someone who buys a ticket gives up whatever else the money could have bought.
Practice strengthens the muscles of the hand and improves timing.
Mistakes in measurement lead to errors in the map.
A good argument for a tax must show who will pay it.
The theory fails to explain why wages do not fall.
Each region has its own style of cooking, shaped by what grows there.
The value is greater than the average, which indicates a shortage.
This may seem strange, but it follows from the way in which sound travels.
This would give the state too much power over what we buy and sell.
That makes the plan look like a mere guess, with nothing to back it up.
It would not be up to the buyer to decide what is fair.
The best strategy for each firm is to cut its price, whatever the other does.
Economists are interested in how we all respond to a change in taxes.
When planning a menu, you need to balance richness, acidity and texture.
If we believe that prices will rise, then we will spend our money sooner.
Coping with drought will be a lasting problem for the region.
The first harvest tends to come late, with an average of 112 days.
The figure suggests that the gap between rich and poor is about 3 to 1.
The players focus on keeping time and listen closely to one another.
This view puts the freedom of the trader above the good of the town.
Speed = distance / time
""".splitlines()
