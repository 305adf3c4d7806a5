import { CommunityRow } from "../communities/Communities";
import { graphql } from "../generated";
import { useList } from "../kith/useList";
import { Matches } from "../people/People";
import { PersonRow } from "../people/Person";
import { PostCard } from "../posts/PostCard";
import { Endless } from "../ui/Endless";
import { useTabs } from "../ui/useTabs";
import { MarkedQuery } from "./marks";
import { Outcome } from "./Outcome";
import { FoundTopics, Trending } from "./Topics";
import { useSearchText } from "./useSearchText";

const SearchPosts = graphql(`query SearchPosts($query: String!, $from: String) { searchPosts(query: $query, after: $from) { ...PostList } }`);

const SearchCommunities = graphql(`
  query SearchCommunities($query: String!, $from: String) { searchCommunities(query: $query, after: $from) { ...CommunityList } }
`);

const results = { posts: FoundPosts, people: FoundPeople, communities: FoundCommunities, topics: FoundTopics };

/** Each query has a list of its own in the cache, so a late answer to an older one changes nothing on the screen. */
export function Search() {
  const [query, input] = useSearchText();
  const [tab, tabs] = useTabs({ posts: "Posts", people: "People", communities: "Communities", topics: "Topics" });
  const Results = results[tab];
  return (
    <>
      <h1>Search</h1>
      <input {...input} aria-label="Search Kith" placeholder="Words, “a phrase”, a name or a topic" dir="auto" />
      {query ? <>{tabs}<Results key={query} query={query} /></> : <Trending />}
    </>
  );
}

function FoundPosts({ query }: { query: string }) {
  const posts = useList(SearchPosts, { query }, (data) => data.searchPosts);
  return (
    <Outcome of={posts}>
      <MarkedQuery value={query}>
        <Endless list={posts} empty="No post has all of those words. Only whole words match.">{(post) => <PostCard post={post} />}</Endless>
      </MarkedQuery>
    </Outcome>
  );
}

function FoundPeople({ query }: { query: string }) {
  return <section className="card list"><Matches query={query}>{(person) => <PersonRow person={person} />}</Matches></section>;
}

function FoundCommunities({ query }: { query: string }) {
  const communities = useList(SearchCommunities, { query }, (data) => data.searchCommunities);
  return (
    <section className="card list">
      <Outcome of={communities}>
        <Endless list={communities} empty="No community has that name.">{(community) => <CommunityRow community={community} />}</Endless>
      </Outcome>
    </section>
  );
}
